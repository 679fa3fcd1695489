import { ts } from 'ts-morph';

const maxHops = 10;

/**
 * The uses that the compiler's own search stops short of: those behind `module.exports = { name }`, and behind a
 * destructured `require` or `import()`. `start` is the definition's name.
 */
export function indirectReferences(
  program: ts.Program,
  files: readonly ts.SourceFile[],
  start: ts.MemberName,
): ts.MemberName[] {
  const checker = program.getTypeChecker();
  const target = originOf(checker, start);
  if (!target) return [];
  const found: ts.MemberName[] = [];
  // A set's iteration takes in what is added on the way.
  const spellings = new Set([start.text]);
  for (const spelling of spellings) {
    for (const node of files.flatMap((file) => namesIn(file, spelling))) {
      if (originOf(checker, node) !== target) continue;
      found.push(node);
      spellings.add(renamingOf(node) ?? spelling);
    }
  }
  return found;
}

/** Each identifier of that spelling, outside comments. */
export function namesIn(file: ts.SourceFile, spelling: string): ts.MemberName[] {
  const names: ts.MemberName[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isMemberName(node) && node.text === spelling) names.push(node);
    node.forEachChild(visit);
  };
  if (file.text.includes(spelling)) visit(file);
  return names;
}

/** The declaration that a name leads to in the end. */
function originOf(checker: ts.TypeChecker, name: ts.Node): ts.Declaration | undefined {
  let symbol = checker.getSymbolAtLocation(name);
  for (let hop = 0; symbol && hop < maxHops; hop++) {
    const next = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : passedOnBy(checker, symbol);
    if (!next) break;
    symbol = next;
  }
  return symbol?.declarations?.[0];
}

/** What a symbol stands for, if all it does is to export or import that. */
function passedOnBy(checker: ts.TypeChecker, { declarations: [node] = [] }: ts.Symbol): ts.Symbol | undefined {
  if (!node) return undefined;
  if (ts.isShorthandPropertyAssignment(node) && isModuleExports(node.parent))
    return checker.getShorthandAssignmentValueSymbol(node);
  if (ts.isPropertyAssignment(node) && isModuleExports(node.parent) && ts.isIdentifier(node.initializer))
    return checker.getSymbolAtLocation(node.initializer);
  if (!ts.isBindingElement(node) || !ts.isObjectBindingPattern(node.parent)) return undefined;
  const type = checker.getTypeAtLocation(node.parent);
  const isModule = (type.getSymbol()?.flags ?? 0) & ts.SymbolFlags.ValueModule || isLoaded(node.parent);
  return isModule ? type.getProperty((node.propertyName ?? node.name).getText()) : undefined;
}

function isModuleExports({ parent }: ts.ObjectLiteralExpression): boolean {
  return ts.isBinaryExpression(parent) && parent.left.getText() === 'module.exports';
}

function isLoaded({ parent }: ts.ObjectBindingPattern): boolean {
  return ts.isVariableDeclaration(parent) && /^(await\s+import|require)\(/.test(parent.initializer?.getText() ?? '');
}

/** The other name in `{ name: other } = …`, `name as other`, `{ other: name }` and `exports.other = name`. */
function renamingOf({ parent }: ts.Node): string | undefined {
  const named = ts.isBinaryExpression(parent) ? parent.left : parent;
  const renames =
    ts.isBindingElement(named) ||
    ts.isImportOrExportSpecifier(named) ||
    (ts.isPropertyAssignment(named) && isModuleExports(named.parent)) ||
    (ts.isPropertyAccessExpression(named) && named !== parent);
  return renames && ts.isIdentifier(named.name) ? named.name.text : undefined;
}
