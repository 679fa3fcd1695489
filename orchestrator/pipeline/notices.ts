import { redactCredentials } from '../../policy/redaction.js';
import { defaultRole } from '../../registry/roles.js';
import { messageOf } from '../../sdk/errors.js';
import { leavesNotices, type Notice, type Notices } from '../../sdk/notices.js';
import { log } from '../log.js';
import type { Recipient, StoredNotice } from '../store/notices.js';
import type { AdmittedCall } from './admission.js';
import { type Caller, callerKey } from './caller.js';
import type { Services } from './services.js';

/** The rest comes with the next result. */
const maxAtOnce = 5;

/** `ctx.notices`. */
export function noticesFor(services: Services, { caller, workspace, permit }: AdmittedCall): Notices {
  const { notices } = services.store();
  const self = recipientOf(caller, workspace.project);
  const waiting = (): Notice[] => {
    permit.use(leavesNotices);
    return notices
      .undelivered(self)
      .filter((notice) => notice.caller !== null)
      .map(toNotice);
  };
  return {
    leave({ key, text, at = new Date(), gezel }) {
      permit.use(leavesNotices);
      const recipient = gezel === undefined ? self : { ...self, gezel, caller: null };
      const agent = gezel === undefined ? (caller.agent?.id ?? null) : null;
      return toNotice(notices.put(recipient, key, { text, dueAt: at.getTime(), agent }));
    },
    waiting,
    cancel: (id) => waiting().some((notice) => notice.id === id) && notices.close(id),
  };
}

/** The texts that are due for a caller, which then count as delivered. A failure leaves them for the next time. */
export function takeDueNotices(
  services: Services,
  caller: Caller,
  { project, accepts = () => true }: { project?: string; accepts?: (notice: StoredNotice) => boolean } = {},
): string[] {
  const texts: string[] = [];
  try {
    const { notices } = services.store();
    if (!notices.hasUndelivered) return texts;
    const recipient = recipientOf(caller, project ?? services.workspaces().open(caller.folder).project);
    for (const { id, text } of notices.undelivered(recipient, Date.now()).filter(accepts).slice(0, maxAtOnce)) {
      if (notices.close(id)) texts.push(redactCredentials(text, services.credentials));
    }
  } catch (error) {
    log(`Could not look for reminders: ${messageOf(error)}`);
  }
  return texts;
}

function recipientOf({ kind, name, gezel = defaultRole }: Caller, project: string): Recipient {
  return { project, gezel, caller: callerKey({ kind, name }) };
}

function toNotice({ id, text, dueAt }: StoredNotice): Notice {
  return { id, text, at: new Date(dueAt) };
}
