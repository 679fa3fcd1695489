import type { VNode } from 'preact';
import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ListedScript } from '../../../../sdk/scripts.js';
import type { ScriptCheck, ScriptText } from '../../replies.js';
import { ActionButton } from '../parts/controls.js';
import { Notice } from '../parts/layout.js';
import { goTo } from '../route.js';
import { SessionContext, useAct, useAsk, useLive, useWork } from '../session.js';
import type { Editor, EditorHost } from './editor.js';
import { RunPanel } from './run-panel.js';

type OwnScript = ListedScript & { scope: 'project' | 'user' };

/** The editor, with what its text is checked, saved and run by. */
export function Workbench({ script, heading }: { script: OwnScript; heading: VNode }): VNode {
  const file = { name: script.name, scope: script.scope };
  const [act, ask, saving] = [useAct(), useAsk(), useWork()];
  const { reply: stored, error } = useLive('scripts.read', file);
  const [draft, setDraft] = useDraft(file);
  const [check, setCheck] = useState<ScriptCheck>();
  const isEdited = draft !== undefined && stored !== undefined && draft.source !== stored.source;

  // A draft's hash is that of the text that it began from, so a save cannot overwrite a change made elsewhere.
  const save = async (): Promise<void> => {
    if (!isEdited) return;
    const { hash } = await act('scripts.save', { ...file, source: draft.source, replaces: draft.hash });
    setDraft((latest) => latest && { ...latest, hash });
  };
  useEffect(() => {
    if (draft && draft.source === stored?.source && !saving.isBusy) setDraft(() => undefined);
  }, [draft, stored, saving.isBusy]);

  const host: EditorHost = {
    onChange: (source) => setDraft((before) => ({ source, hash: before?.hash ?? stored?.hash ?? '' })),
    onSave: () => saving.run(save),
    complete: (source, offset) => ask('scripts.complete', { source, offset }),
    async check(source) {
      const result = await ask('scripts.check', { ...file, source });
      setCheck(result);
      return result.typeProblems;
    },
  };
  const remove = async (): Promise<void> => {
    await act('scripts.remove', file);
    setDraft(() => undefined);
    goTo('scripts');
  };

  return (
    <div class="stack">
      <div class="row">
        {heading}
        <ActionButton confirm="Delete for good?" action={remove}>
          Delete
        </ActionButton>
        {isEdited && (
          <ActionButton confirm="Lose your edits?" action={() => saving.run(async () => setDraft(() => undefined))}>
            Discard
          </ActionButton>
        )}
        <button type="button" class={isEdited ? 'primary' : undefined} disabled={!isEdited} onClick={host.onSave}>
          {isEdited ? 'Save' : 'Saved'}
        </button>
      </div>
      <Notice>{error ?? saving.error}</Notice>
      {stored && <EditorBox source={(draft ?? stored).source} isOwnText={draft !== undefined} host={host} />}
      <Notice>{check?.errors.join('\n')}</Notice>
      <Notice tone="warn">
        {check && [...check.warnings, ...check.typeProblems.slice(0, 3).map(({ message }) => message)].join('\n')}
      </Notice>
      <RunPanel script={script} saveFirst={isEdited ? save : undefined} />
    </div>
  );
}

type Draft = ScriptText | undefined;

/** Unsaved text. It outlasts a visit to another page, and a reload. */
function useDraft(file: object): [Draft, (change: (before: Draft) => Draft) => void] {
  const key = `draft ${useContext(SessionContext).project} ${JSON.stringify(file)}`;
  const read = (): Draft => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined;
  const [draft, setDraft] = useState(read);
  const change = (update: (before: Draft) => Draft): void => {
    const next = update(read());
    if (next) sessionStorage.setItem(key, JSON.stringify(next));
    else sessionStorage.removeItem(key);
    setDraft(next);
  };
  return [draft, change];
}

/** `isOwnText` says that the text came from the editor, which by now may be a keystroke ahead of it. */
function EditorBox({ source, isOwnText, host }: { source: string; isOwnText: boolean; host: EditorHost }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const latest = useRef({ source, host });
  const [editor, setEditor] = useState<Editor>();
  latest.current = { source, host };
  useEffect(() => {
    const loading = import('./editor.js').then(({ Editor }) => {
      const made = box.current ? new Editor(box.current, latest.current.source, () => latest.current.host) : undefined;
      setEditor(made);
      return made;
    });
    return () => void loading.then((made) => made?.destroy());
  }, []);
  useLayoutEffect(() => {
    if (!isOwnText) editor?.show(source);
  }, [editor, source, isOwnText]);
  return <div class="card editor" ref={box} />;
}
