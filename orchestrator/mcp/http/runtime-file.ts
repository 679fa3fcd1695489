import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { isRunning } from '../../../servers/common/processes.js';
import type { Home } from '../../config/home.js';
import { writePrivateFile } from '../../store/private-files.js';

const announcementSchema = z.object({
  pid: z.int(),
  url: z.string(),
  token: z.string(),
  certificate: z.string().optional(),
  workspace: z.string().optional(),
  startedAt: z.number(),
});

/** How the user's other processes find a running HTTP gateway. */
export type Announcement = z.output<typeof announcementSchema>;

/** Returns the file, which the gateway removes when it stops. */
export function announce(home: Home, announcement: Announcement): string {
  const path = join(home.folder('state', 'runtime'), `gateway-${new URL(announcement.url).port}.json`);
  writePrivateFile(path, `${JSON.stringify(announcement, null, 2)}\n`);
  return path;
}

/** Newest first. What a killed gateway left behind is cleared. */
export function runningGateways(home: Home): Announcement[] {
  const folder = home.folder('state', 'runtime');
  const paths = readdirSync(folder)
    .filter((name) => /^gateway-\d+\.json$/.test(name))
    .map((name) => join(folder, name));
  const running = paths.flatMap((path) => {
    const announcement = readAnnouncement(path);
    if (announcement && !isRunning(announcement.pid)) rmSync(path, { force: true });
    return announcement && isRunning(announcement.pid) ? [announcement] : [];
  });
  return running.sort((left, right) => right.startedAt - left.startedAt);
}

function readAnnouncement(path: string): Announcement | undefined {
  try {
    return announcementSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}
