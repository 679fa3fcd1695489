import { spawn, spawnSync } from 'node:child_process';
import { Socket } from 'node:net';
import { join } from 'node:path';
import type { Writable } from 'node:stream';

/**
 * Each line on stdin is the list of process groups as it now stands. stdin closes however the server ends, SIGKILL
 * included, and then those groups are ended together with the ones that their members founded.
 */
const script = `
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
groups="$groups $(ps -A -o pid= -o ppid= -o pgid= | awk -v known="$groups" '
  BEGIN { for (i = split(known, list); i > 0; i--) ours[list[i]] = 1 }
  { parent[$1] = $2; group[$1] = $3 }
  END {
    do {
      grew = 0
      for (id in group) if (!(group[id] in ours) && (parent[id] in group) && (group[parent[id]] in ours)) {
        ours[group[id]] = grew = 1
        print group[id]
      }
    } while (grew)
  }')"
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 0.5
for group in $groups; do kill -s KILL -- "-$group"; done`;

/** The process trees of this process, by their leaders. */
const leaders = new Set<number>();
let watchdog: Writable | undefined;

/** Sees to it that a process tree ends when this process does. Call the result once the tree is gone. */
export function endWithThisProcess(leader: number): () => void {
  leaders.add(leader);
  report();
  return () => {
    leaders.delete(leader);
    report();
  };
}

export function endWindowsTree(leader: number): void {
  const taskkill = join(process.env.SYSTEMROOT ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  spawnSync(taskkill, ['/T', '/F', '/PID', String(leader)], { stdio: 'ignore', windowsHide: true });
}

function report(): void {
  if (process.platform === 'win32') {
    // If this process is killed outright, Node's job object ends its children, but not theirs.
    process.off('exit', endWindowsTrees).on('exit', endWindowsTrees);
    return;
  }
  if (!watchdog?.writable) watchdog = startWatchdog();
  watchdog?.write(`${[...leaders].join(' ')}\n`);
}

function endWindowsTrees(): void {
  for (const leader of leaders) endWindowsTree(leader);
}

function startWatchdog(): Writable | undefined {
  const child = spawn('/bin/sh', ['-c', script], {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin:/run/current-system/sw/bin' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // One that fails or is killed is replaced at the next report.
  child.on('error', () => {}).unref();
  child.stdin?.on('error', () => {});
  if (child.stdin instanceof Socket) child.stdin.unref();
  return child.stdin;
}
