import type { Command } from './command.js';

/** In the order of `gezel help`. A command's code loads only when it runs. */
export const commands: Readonly<Record<string, () => Promise<Command>>> = {
  connect: async () => (await import('./commands/connect.js')).connect,
  disconnect: async () => (await import('./commands/connect.js')).disconnect,
  serve: async () => (await import('./commands/serve.js')).serve,
  attach: async () => (await import('./commands/attach.js')).attach,
  token: async () => (await import('./commands/token.js')).token,
  tools: async () => (await import('./commands/tools.js')).tools,
  call: async () => (await import('./commands/call.js')).call,
  run: async () => (await import('./commands/agent.js')).run,
  chat: async () => (await import('./commands/agent.js')).chat,
  sessions: async () => (await import('./commands/agent.js')).sessions,
  worker: async () => (await import('./commands/worker.js')).worker,
  approvals: async () => (await import('./commands/consent.js')).approvals,
  approve: async () => (await import('./commands/consent.js')).approve,
  deny: async () => (await import('./commands/consent.js')).deny,
  grants: async () => (await import('./commands/consent.js')).grants,
  policy: async () => (await import('./commands/call.js')).policy,
  history: async () => (await import('./commands/history.js')).history,
  undo: async () => (await import('./commands/undo.js')).undo,
  script: async () => (await import('./commands/script.js')).script,
  mcp: async () => (await import('./commands/mcp.js')).mcp,
  trust: async () => (await import('./commands/trust.js')).trust,
  secret: async () => (await import('./commands/secret.js')).secret,
  project: async () => (await import('./commands/project.js')).project,
  doctor: async () => (await import('./commands/doctor.js')).doctor,
};
