import type { ParseArgsConfig } from 'node:util';
import type { Invocation } from './invocation.js';

export type OptionSpecs = NonNullable<ParseArgsConfig['options']>;

/** What a command has to say, for programs and for people. */
export interface Report {
  readonly json: unknown;
  readonly text: string;
  /** Exit with status 1. */
  readonly failed?: boolean;
}

export interface Command {
  /** One line for each form, without `gezel`, and after two spaces what it does. */
  readonly usage: readonly string[];
  readonly options?: OptionSpecs;
  readonly maxArguments: number;
  /** It reports on custom toolsets and telemetry itself, so their problems are not logged before it runs. */
  readonly showsSetup?: boolean;
  run(invocation: Invocation): Promise<Report | undefined> | Report | undefined;
}

export { UsageError } from '../actions/usage-error.js';
