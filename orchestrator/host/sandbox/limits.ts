/** A program to start. Start it with exactly this environment. */
export interface CommandLine {
  readonly program: string;
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

const maxFileMegabytes = 1024;

/**
 * Has the kernel cap a program's memory and the size of each file that it writes. macOS takes no memory limit and
 * Windows neither of the two, so there the caller has to watch the process.
 */
export function withLimits(command: CommandLine, memoryMegabytes: number): CommandLine {
  if (process.platform === 'win32') return command;
  const limits = [
    '-c 0',
    `-f ${maxFileMegabytes * 2048}`,
    // The data limit counts memory that is in use. The address-space limit would stop V8 from starting.
    ...(process.platform === 'linux' ? [`-d ${Math.ceil(memoryMegabytes) * 1024}`] : []),
  ];
  // Setting a limit fails only where a lower one is in force already.
  const script = `${limits.map((limit) => `ulimit ${limit} 2>/dev/null;`).join(' ')} exec "$@"`;
  return { ...command, program: '/bin/sh', args: ['-c', script, 'sh', command.program, ...command.args] };
}
