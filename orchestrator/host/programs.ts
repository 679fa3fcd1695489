import which from 'which';

/** The path of a program on PATH, with Windows' extensions tried too. */
export function findProgram(name: string): string | undefined {
  return which.sync(name, { nothrow: true }) ?? undefined;
}
