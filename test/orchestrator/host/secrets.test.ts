import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Secrets } from '../../../orchestrator/host/secrets/secrets.js';
import { credentialsIn } from '../../../policy/credentials.js';
import { declaredIn } from '../../support/declared-servers.js';
import { connect } from '../../support/gateway.js';
import { Scratch } from '../../support/scratch.js';

function secretsIn(scratch, keychain) {
  const { home, store } = declaredIn(scratch).services;
  return new Secrets(home, store, new Set(), keychain);
}

test('gezel secret stores from stdin, from several processes at once, and a running gateway masks the value', async () => {
  const scratch = new Scratch({ 'notes.txt': 'the key is value-of-A' });
  const { ok } = await connect(scratch);
  await Promise.all(
    ['A', 'B', 'C'].map((name) => scratch.cli(['secret', 'set', name], { input: `\ufeffvalue-of-${name}\r\n` })),
  );
  expect(['A', 'B', 'C'].map((name) => secretsIn(scratch).get(name))).toEqual([
    'value-of-A',
    'value-of-B',
    'value-of-C',
  ]);
  expect(await ok('read_file', { path: 'notes.txt' })).toContain('the key is [gezel:redacted]');
  for (const file of ['secrets.json', 'secrets.key'])
    expect(statSync(join(scratch.home, 'state', file)).mode & 0o077).toBe(0);

  const inArguments = await scratch.cli(['secret', 'set', 'A', 'typed-value']);
  expect([inArguments.status, inArguments.stderr.includes('typed-value')]).toEqual([2, false]);
  expect((await scratch.cli(['secret', 'set', 'A'])).stderr).toContain('A is unchanged');
  await scratch.json(['secret', 'remove', 'B']);
  const listed = await scratch.json(['secret', 'list']);
  expect(listed.map(({ name }) => name)).toEqual(['A', 'C']);
  expect(JSON.stringify(listed)).not.toContain('value-of');
});

test('the key is in the keychain where there is one, and a locked keychain loses nothing', () => {
  const scratch = new Scratch();
  const items = new Map();
  const lock = () => {
    throw new Error('locked');
  };
  secretsIn(scratch, items).set('A', 'first');
  expect([items.size, existsSync(join(scratch.home, 'state/secrets.key'))]).toEqual([1, false]);
  const locked = secretsIn(scratch, { get: lock, set: lock });
  expect(() => locked.get('A')).toThrow('Unlock the keychain');
  expect(() => locked.set('B', 'second')).toThrow('Unlock the keychain');
  expect(secretsIn(scratch, items).get('A')).toBe('first');

  const withoutKeychain = secretsIn(new Scratch(), { get: lock, set: lock });
  withoutKeychain.set('A', 'first');
  expect([withoutKeychain.keyPlace, withoutKeychain.get('A')]).toEqual(['file', 'first']);
});

test('a value that was moved to another name, or whose key is gone, is refused with the fix', () => {
  const scratch = new Scratch();
  const file = join(scratch.home, 'state/secrets.json');
  secretsIn(scratch).set('A', 'first');
  writeFileSync(file, readFileSync(file, 'utf8').replace('"A"', '"B"'));
  expect(() => secretsIn(scratch).get('B')).toThrow('is damaged');
  rmSync(join(scratch.home, 'state/secrets.key'));
  const secrets = secretsIn(scratch);
  expect(() => secrets.get('B')).toThrow('is missing');
  secrets.remove(['B']);
  secrets.set('B', 'again');
  expect(secretsIn(scratch).get('B')).toBe('again');
});

test('only credentials are masked, judged by name and shape', () => {
  const harmless = {
    DEBUG: '1',
    NODE_ENV: 'production',
    KEY_FILE: 'keys.json',
    AUTH_URL: 'https://example.test',
    USE_AUTH: 'disabled',
  };
  expect(Object.entries(harmless).flatMap(([name, value]) => credentialsIn(name, value))).toEqual([]);
  const held = {
    API_KEY: 'one',
    Authorization: 'Bearer two',
    DATABASE_URL: 'postgres://me:three@db/app',
    TARGET: 'https://x.test/?token=four',
  };
  expect(Object.entries(held).flatMap(([name, value]) => credentialsIn(name, value))).toEqual([
    'one',
    'two',
    'three',
    'four',
  ]);
});
