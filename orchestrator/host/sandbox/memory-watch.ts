import { execFile } from 'node:child_process';

const everyMs = 500;
const overheadMegabytes = 384;

/** macOS takes no memory limit, so there a process is looked at twice a second. Call the result once it has ended. */
export function watchMemory(pid: number, memoryMegabytes: number, onExcess: () => void): () => void {
  if (process.platform !== 'darwin') return () => {};
  const timer = setInterval(() => {
    execFile('/bin/ps', ['-o', 'rss=', '-p', String(pid)], (_error, kilobytes) => {
      if (Number(kilobytes) / 1024 > memoryMegabytes + overheadMegabytes) onExcess();
    });
  }, everyMs);
  return () => clearInterval(timer);
}
