// node dev/offline.mjs COMMAND… runs a command with loopback as its only network, where the system allows that.
// Other people's servers and CLIs call home, and some listen on every interface.
import { spawnSync } from 'node:child_process';

const command = process.argv.slice(2);
const attempts = ['-n', '-rn'].map((flags) => [flags, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']);
const wrapper = attempts.find((args) => spawnSync('unshare', [...args, 'true']).status === 0);
if (!wrapper) console.error('No network namespace is available here, so this runs with the network open.');

const { status } = wrapper
  ? spawnSync('unshare', [...wrapper, ...command], { stdio: 'inherit', env: { ...process.env, GEZEL_OFFLINE: '1' } })
  : spawnSync(command[0], command.slice(1), { stdio: 'inherit', shell: process.platform === 'win32' });
process.exit(status ?? 1);
