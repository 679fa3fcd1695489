import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { typescriptLanguage } from '@codemirror/lang-javascript';
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { linter } from '@codemirror/lint';
import { EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Completion, TypeProblem } from '../../replies.js';

export interface EditorHost {
  onChange(source: string): void;
  onSave(): void;
  complete(source: string, offset: number): Promise<readonly Completion[]>;
  check(source: string): Promise<readonly TypeProblem[]>;
}

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--code-keyword)' },
  { tag: [tags.string, tags.regexp], color: 'var(--good)' },
  { tag: [tags.number, tags.bool, tags.null, tags.typeName], color: 'var(--warn)' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: 'var(--info)' },
  { tag: tags.comment, color: 'var(--muted)' },
]);

const look = EditorView.theme({
  '&': { height: '100%', fontSize: '13px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller, .cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--mono)', lineHeight: '1.55' },
  '.cm-content': { caretColor: 'var(--text)', padding: '10px 0' },
  '.cm-gutters': { background: 'var(--surface)', color: 'var(--muted)', border: 'none', padding: '0 4px' },
  // The usual underline is a data: image, which the page may not load.
  '.cm-lintRange-error': { backgroundImage: 'none', textDecoration: 'underline wavy var(--bad)' },
  '.cm-activeLine': { background: 'color-mix(in srgb, var(--text) 4%, transparent)' },
  '.cm-tooltip': {
    background: 'var(--surface)',
    border: '1px solid var(--line)',
    borderRadius: '6px',
    boxShadow: 'var(--lift)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': {
    background: 'var(--accent)',
    color: 'var(--on-accent)',
  },
});

const completionTypes: Readonly<Record<string, string>> = { const: 'constant', let: 'variable', alias: 'variable' };

export class Editor {
  private readonly view: EditorView;
  private isShowing = false;

  /** In a shadow root, its styles are built as objects, which the page's ban on inline styles allows. */
  constructor(parent: HTMLElement, source: string, host: () => EditorHost) {
    const save = (): boolean => {
      host().onSave();
      return true;
    };
    const findProblems = linter(async ({ state }) =>
      (await host().check(state.doc.toString())).map((problem) => ({ ...problem, severity: 'error' })),
    );
    this.view = new EditorView({
      doc: source,
      parent: parent.attachShadow({ mode: 'open' }),
      extensions: [
        [lineNumbers(), highlightActiveLine(), history(), indentOnInput(), bracketMatching(), closeBrackets()],
        [typescriptLanguage, syntaxHighlighting(colours), look, findProblems],
        autocompletion({ override: [(context) => completions(context, host())] }),
        keymap.of([
          { key: 'Mod-s', run: save },
          { key: 'Tab', run: acceptCompletion },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        EditorView.contentAttributes.of({ 'aria-label': 'Source' }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged && !this.isShowing) host().onChange(state.doc.toString());
        }),
      ],
    });
  }

  /** Puts in a text that did not come from the user's typing. */
  show(source: string): void {
    const { doc } = this.view.state;
    if (doc.toString() === source) return;
    this.isShowing = true;
    this.view.dispatch({ changes: { from: 0, to: doc.length, insert: source } });
    this.isShowing = false;
  }

  destroy(): void {
    this.view.destroy();
  }
}

async function completions(context: CompletionContext, host: EditorHost): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/[\w$.]|\(['"]/)) return null;
  const found = await host.complete(context.state.doc.toString(), context.pos);
  return {
    from: context.matchBefore(/[\w$]*/)?.from ?? context.pos,
    options: found.map(({ label, kind, signature, documentation }) => ({
      label,
      type: completionTypes[kind] ?? kind,
      info: [signature, documentation].filter(Boolean).join('\n\n') || undefined,
    })),
  };
}
