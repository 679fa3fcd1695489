import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../sdk/errors.js';
import type { Done, Replies } from '../replies.js';
import type { RequestName, Sent } from '../requests.js';
import { request } from './connection.js';

export interface Session {
  /** Empty for the project that the console was started in. */
  readonly project: string;
  /** Goes up whenever something may have changed. */
  readonly changes: number;
  refresh(): void;
  announce(message: string, tone?: 'good' | 'bad'): void;
}

export const SessionContext = createContext<Session>({ project: '', changes: 0, refresh() {}, announce() {} });

export type Ask = <Name extends RequestName>(
  name: Name,
  input: Sent<Name>,
  signal?: AbortSignal,
) => Promise<Replies[Name]>;

export function useAsk(): Ask {
  const { project } = useContext(SessionContext);
  return (name, input, signal) => request(name, input, project, signal);
}

type ActionName = { [Name in RequestName]: Replies[Name] extends Done ? Name : never }[RequestName];
type Act = <Name extends ActionName>(name: Name, input: Sent<Name>, signal?: AbortSignal) => Promise<Replies[Name]>;

/** For a request that changes something: its result is announced, and the page catches up. */
export function useAct(): Act {
  const { project, announce, refresh } = useContext(SessionContext);
  return async (name, input, signal) => {
    const reply = await request(name, input, project, signal).finally(refresh);
    announce(reply.message);
    return reply;
  };
}

export interface Live<Reply> {
  readonly reply?: Reply;
  readonly error?: string;
}

/** The reply, kept current. The last one stays until the next is there, and only one request is under way at a time. */
export function useLive<Name extends RequestName>(name: Name, input: Sent<Name>): Live<Replies[Name]> {
  const { project, changes } = useContext(SessionContext);
  const [live, setLive] = useState<Live<Replies[Name]>>({});
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      await request(name, input, project).then(
        (reply) => setLive({ reply }),
        (error: unknown) => setLive(({ reply }) => ({ reply, error: messageOf(error) })),
      );
    });
    return () => {
      isWanted = false;
    };
  }, [name, JSON.stringify(input), project, changes]);
  return live;
}

export interface Work {
  readonly isBusy: boolean;
  readonly error?: string;
  run(work: (signal: AbortSignal) => Promise<unknown>): Promise<void>;
  stop(): void;
}

/** Something that the user starts, with its failure kept for showing in place. */
export function useWork(): Work {
  const [state, setState] = useState<Pick<Work, 'isBusy' | 'error'>>({ isBusy: false });
  const running = useRef<AbortController | undefined>(undefined);
  return {
    ...state,
    stop: () => running.current?.abort(),
    async run(work) {
      if (running.current) return;
      running.current = new AbortController();
      setState({ isBusy: true });
      const error = await work(running.current.signal).then(() => undefined, messageOf);
      running.current = undefined;
      setState({ isBusy: false, error });
    },
  };
}
