const stopSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Resolves at the first request to stop. A second one ends the process at once. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of stopSignals) process.once(signal, () => resolve());
  });
}

/** While `work` runs, a request to stop fires its signal instead of ending the process. */
export async function withInterruption<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const interrupt = (): void => controller.abort();
  for (const signal of stopSignals) process.once(signal, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of stopSignals) process.off(signal, interrupt);
  }
}
