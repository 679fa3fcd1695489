import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { decodeBrowserFile } from '../file-text.js';
import { TextField } from '../parts/controls.js';
import { FormDialog } from '../parts/dialog.js';
import { Notice } from '../parts/layout.js';
import { useAct, useLive, useWork } from '../session.js';

const example = '{\n  "mcpServers": {\n    "wiki": { "url": "https://example.com/mcp" }\n  }\n}';

export function AddToolset({ onClose }: { onClose(): void }): VNode {
  const act = useAct();
  const reading = useWork();
  const [config, setConfig] = useState<{ text: string; file?: string }>({ text: '' });
  const load = (file: File | undefined): void => {
    if (file) reading.run(async () => setConfig({ text: await decodeBrowserFile(file), file: file.name }));
  };
  return (
    <FormDialog
      isWide
      title="Add toolset: Custom MCP"
      submitLabel="Import"
      onSubmit={() => act('servers.import', { ...config, isDryRun: false })}
      onClose={onClose}
    >
      <TextField
        required
        autofocus
        label="Paste a config"
        hint="From Claude, Cursor, VS Code or Codex. Its environment values and headers go to the secret store, and nothing is started."
        lines={11}
        placeholder={example}
        value={config.text}
        onChange={(text) => setConfig({ text })}
      />
      <label class="row muted">
        Or choose a file
        <input
          type="file"
          accept=".json,.jsonc,.toml"
          onChange={({ currentTarget }) => load(currentTarget.files?.[0])}
        />
      </label>
      <Notice>{reading.error}</Notice>
      {config.text.trim() !== '' && <DryRun {...config} />}
    </FormDialog>
  );
}

function DryRun(config: { text: string; file?: string }): VNode {
  const { reply, error } = useLive('servers.import', { ...config, isDryRun: true });
  return <Notice tone={error || reply?.imported.length === 0 ? 'warn' : 'info'}>{error ?? reply?.message}</Notice>;
}
