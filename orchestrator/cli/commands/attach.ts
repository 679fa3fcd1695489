import { ToolError } from '../../../sdk/errors.js';
import { attach as bridge } from '../../mcp/attach.js';
import { type Announcement, runningGateways } from '../../mcp/http/runtime-file.js';
import { type Command, UsageError } from '../command.js';
import { stopRequested } from '../shutdown.js';
import { namedToolsets } from './serve.js';

/** Holds a named token, which is sent in place of the gateway's own. `connect --http` sets it. */
export const attachTokenVariable = 'GEZEL_ATTACH_TOKEN';

export const attach: Command = {
  usage: [
    'attach [TOOLSET]  Bridge stdio to the running HTTP gateway',
    '--port PORT  Which one, if several are running',
  ],
  options: { port: { type: 'string' } },
  maxArguments: 1,
  async run(invocation) {
    if (invocation.allowed.size > 0)
      throw new UsageError('attach cannot widen what the gateway allows. Give --allow to gezel serve.');
    const { folder, services } = invocation;
    const port = invocation.integer('port', 1, 65_535);
    let pinned: Pick<Announcement, 'workspace'> | undefined = invocation.text('workspace')
      ? { workspace: folder }
      : undefined;

    const findGateway = (): Announcement => {
      const candidates = runningGateways(services.home).filter(
        ({ url, workspace }) =>
          (port === undefined || Number(new URL(url).port) === port) && (!pinned || workspace === pinned.workspace),
      );
      const gateway = candidates.find(({ workspace }) => workspace === folder) ?? candidates[0];
      if (!gateway) {
        const where = `${pinned?.workspace ? ` for ${pinned.workspace}` : ''}${port ? ` on port ${port}` : ''}`;
        throw new ToolError(`No HTTP gateway is running${where}. Start one with: gezel serve --http ${port ?? 4747}`);
      }
      // After a restart, the client must not find itself in another folder.
      pinned = gateway;
      return { ...gateway, token: process.env[attachTokenVariable] ?? gateway.token };
    };
    await Promise.race([
      bridge({ findGateway, toolset: namedToolsets(invocation)?.[0], role: invocation.text('role') }),
      stopRequested(),
    ]);
    return undefined;
  },
};
