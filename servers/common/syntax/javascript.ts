import { type ParserPlugin, parse } from '@babel/parser';
import type { SyntaxCheck, SyntaxProblem } from './check-syntax.js';

export function checkScriptFile(text: string, fileName: string): SyntaxCheck[] {
  if (!/\.[cm]?tsx?$/.test(fileName)) return [{ name: 'JavaScript parses', problem: findScriptProblem(text, ['jsx']) }];
  const plugins: ParserPlugin[] = [['typescript', { dts: /\.d\.[cm]?ts$/.test(fileName) }]];
  if (fileName.endsWith('x')) plugins.push('jsx');
  return [{ name: 'TypeScript parses', problem: findScriptProblem(text, plugins) }];
}

export function findScriptProblem(text: string, plugins: readonly ParserPlugin[] = []): SyntaxProblem | undefined {
  try {
    parse(text, {
      sourceType: 'unambiguous',
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      attachComment: false,
      plugins: [...plugins, 'decorators-legacy', 'decoratorAutoAccessors', 'deprecatedImportAssert'],
    });
    return undefined;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const [, message = error.message, line = '1'] = error.message.match(/^(.*?)\.? \((\d+):\d+\)$/s) ?? [];
    return { line: Number(line), message };
  }
}
