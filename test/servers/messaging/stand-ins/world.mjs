import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

// A worker gets few variables, so the test and the stand-ins meet in the scratch home.
const file = join(homedir(), 'world.json');

export const world = () => JSON.parse(readFileSync(file, 'utf8'));
export const change = (fields) => writeFileSync(file, JSON.stringify({ ...world(), ...fields }));
export const note = (event) => appendFileSync(join(homedir(), 'events.jsonl'), `${JSON.stringify(event)}\n`);
