import type { DBOSClient } from '@dbos-inc/dbos-sdk';
import { redactCredentials } from '../../../policy/redaction.js';
import type { Ending } from '../../agent/agent-table.js';
import type { Services } from '../../pipeline/services.js';
import { databaseUrlOf, dbosNames, quietLogger } from '../engine.js';
import type { Ticket } from '../protocol.js';

export type Standing = 'absent' | 'queued' | 'taken' | Ending;

/** The hub's side of the DBOS queue. A run's workflow has the agent's id, so it is queued once however often we ask. */
export class RunQueue {
  private constructor(private readonly client: DBOSClient) {}

  /** It connects at first use, so a hub starts while the database is down. */
  static async open(services: Services): Promise<RunQueue> {
    const systemDatabaseUrl = databaseUrlOf(services);
    const { DBOSClient } = await import('@dbos-inc/dbos-sdk');
    const logger = quietLogger((text) => redactCredentials(text, services.credentials));
    return new RunQueue(await DBOSClient.create({ systemDatabaseUrl, logger, applicationName: dbosNames.application }));
  }

  async add(ticket: Ticket): Promise<void> {
    const { queue: queueName, workflow: workflowName, version: appVersion } = dbosNames;
    await this.client.enqueue({ queueName, workflowName, appVersion, workflowID: ticket.agent }, ticket);
  }

  async standingOf(agent: string): Promise<Standing> {
    const workflow = await this.client.getWorkflow(agent);
    if (!workflow) return 'absent';
    if (workflow.status === 'ENQUEUED') return 'queued';
    if (workflow.status === 'PENDING') return 'taken';
    if (workflow.status === 'SUCCESS') return Object(workflow.output);
    return {
      status: 'failed',
      answer: `Its run on the fleet failed: ${Object(workflow.error).message ?? workflow.status}`,
    };
  }

  /** The next worker goes on after the last finished step. */
  async reassign(agent: string): Promise<void> {
    await this.client.resumeWorkflow(agent, { queueName: dbosNames.queue });
  }

  cancel(agent: string): Promise<void> {
    return this.client.cancelWorkflow(agent);
  }

  /** Its steps hold file contents, which should not stay in the database. */
  forget(agent: string): Promise<void> {
    return this.client.deleteWorkflow(agent);
  }
}
