import { sha256 } from '../../../policy/audit-chain.js';
import { redactSecretShapes } from '../../../policy/redaction.js';
import { ToolError } from '../../../sdk/errors.js';
import { entriesInConfig } from '../../actions/servers/client-config-text.js';
import { requireServer } from '../../actions/servers/declarations.js';
import { importEntries } from '../../actions/servers/importing.js';
import { removeServer } from '../../actions/servers/removing.js';
import { awaitsTrust, describeDeclaration, trustServers } from '../../actions/servers/trusting.js';
import { acceptServers } from '../../mcp/upstreams/accept.js';
import type { ServerSet } from '../../mcp/upstreams/server-set.js';
import { serversFor } from '../../mcp/upstreams/summaries.js';
import type { Caller } from '../../pipeline/caller.js';
import type { Desk } from '../desk.js';
import type { Replies, ServerView } from '../replies.js';
import type { HandlersOf } from './handlers.js';
import { shownText } from './shown-text.js';

export const serverHandlers: HandlersOf<'servers'> = {
  'servers.list'(_input, desk) {
    const { services } = desk;
    const { enabled: isEnabled } = currentServers(desk).declarations;
    const { servers, problems } = serversFor(services, holdingAll(desk), services.settings.current()).list();
    const views = servers.map((summary): ServerView => {
      const declared = requireServer(desk, summary.name);
      return {
        ...summary,
        reason: summary.reason && shownText(services, summary.reason),
        target: shownText(services, redactSecretShapes(declared.summary)),
        isRemovable: declared.scope === 'home',
        untrusted: awaitsTrust(declared) ? { text: describeDeclaration(declared), hash: declared.hash } : undefined,
      };
    });
    return { isEnabled, servers: views, problems };
  },

  async 'servers.import'({ text, file = 'The text', isDryRun }, desk) {
    const result = await importEntries(desk, entriesInConfig(text, file, desk.folder), isDryRun);
    return { message: result.text, imported: result.imported };
  },

  'servers.remove': async ({ name }, desk) => ({ message: await removeServer(desk, name) }),

  'servers.trust'({ name, hash }, desk) {
    if (requireServer(desk, name).hash !== hash) throw changedMeanwhile(name);
    return { message: trustServers(desk.services, desk.workspace, [{ name, hash }]) };
  },

  'servers.check': ({ name }, desk) => review(desk, name),

  async 'servers.accept'({ name, hash }, desk) {
    const { message, review: unaccepted } = await review(desk, name, hash);
    if (unaccepted) throw changedMeanwhile(name);
    return { message };
  },
};

/** The servers, with what other processes have learnt of them. */
export function currentServers({ services, caller }: Desk): ServerSet {
  const servers = services.upstreams().of(caller);
  for (const upstream of servers.upstreams.values()) upstream.rereadCache();
  return servers.catchUp();
}

/** Starts the server, and accepts what it has changed only if that is what the user was shown. */
async function review(desk: Desk, name: string, acceptedHash?: string): Promise<Replies['servers.check']> {
  const lines: string[] = [];
  const shown = (): string => shownText(desk.services, lines.join('\n').trim());
  const [result] = await acceptServers({ services: desk.services, caller: holdingAll(desk) }, name, {
    show: (text) => lines.push(text),
    confirm: async () => sha256(shown()) === acceptedHash,
  });
  const message = shownText(desk.services, result?.text ?? '');
  if (result?.outcome === 'failed') throw new ToolError(message);
  if (result?.outcome === 'accepted') return { message };
  const toReview = lines.length > 0 ? { text: shown(), hash: sha256(shown()) } : undefined;
  return { message: `${name} answers.`, review: toReview };
}

/** The user looks after every server, also one that the default role has given up. */
function holdingAll({ caller }: Desk): Caller {
  return { ...caller, holds: ['mcp:*'] };
}

function changedMeanwhile(name: string): ToolError {
  return new ToolError(`${name} has changed since the page showed it. Review it again.`);
}
