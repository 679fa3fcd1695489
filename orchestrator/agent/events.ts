/** What a watcher is told of a running agent. */
export type AgentEvent =
  /** A piece of what the model says. */
  | { readonly type: 'text'; readonly text: string }
  /** The model has finished speaking. */
  | { readonly type: 'turn' }
  | { readonly type: 'call'; readonly tool: string; readonly arguments: string }
  | { readonly type: 'error'; readonly tool: string; readonly text: string }
  | { readonly type: 'note'; readonly text: string };
