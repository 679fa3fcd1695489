// Node 20 has no fs.globSync. The suite imports it for a command that these tests do not run.
import * as fs from 'node:fs';
import { register } from 'node:module';

const asUrl = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const standIn = asUrl(`export * from 'node:fs'; export { default } from 'node:fs'; export const globSync = undefined;`);
const hook = `export const resolve = (name, context, next) =>
  name === 'fs' ? { url: ${JSON.stringify(standIn)}, shortCircuit: true } : next(name, context);`;

if (!fs.globSync) register(asUrl(hook));
