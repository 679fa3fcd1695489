import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSnapshot } from '../../../servers/common/browser/element-search.js';
import { gatewayWith } from '../../support/gateway.js';
import { holds } from '../../support/property.js';

const snapshot = `- generic [active] [ref=e1]:
  - heading "Sign in to your account" [level=1] [ref=e2]
  - textbox "Your address" [ref=e3]:
    - /placeholder: email
  - button "Sign in" [ref=e4]
  - link "Log in with a key" [ref=e5] [cursor=pointer]:
    - /url: /keys
  - 'checkbox "Note: Zoë''s \\"news\\"" [checked] [ref=e6]'
  - row "Alice Delete" [ref=e7]:
    - cell "Delete" [ref=e8]:
      - button "Delete" [ref=e9]
  - row "Bob Delete" [ref=e10]:
    - cell "Delete" [ref=e11]:
      - button "Delete" [ref=e12]`;

test('browser_find_page_element ranks by name, role, details and surroundings', async () => {
  const { ok } = await gatewayWith();
  await ok('write_artifact', { path: 'page.yaml', content: snapshot.replaceAll('\n', '\r\n') });
  const find = (description, more) =>
    ok('browser_find_page_element', { description, artifactPath: 'page.yaml', maxResults: 1, ...more });
  expect(await find('the sign in button')).toContain('button "Sign in" [ref=e4]');
  expect(await find('sign in', { role: 'heading' })).toContain('[ref=e2]');
  expect(await find('email field')).toContain('[ref=e3]');
  expect(await find('login')).toContain('[ref=e5]');
  expect(await find('zoe news')).toContain(`checkbox "Note: Zoë's \\"news\\"" [checked] [ref=e6]`);
  expect(await find('delete button for Bob')).toContain('[ref=e12] in "Bob Delete"');
  expect(await find('shopping cart')).toContain('Nothing in page.yaml matches');
});

test('a name is read back as it is, and cannot pose as another element', () => {
  const names = fc
    .array(fc.constantFrom('a', ' ', '"', "'", '\\', ': ', '[ref=e9]'), { minLength: 1 })
    .map((parts) => parts.join(''));
  holds(
    fc.property(names, fc.boolean(), (name, isQuoted) => {
      const key = `link ${JSON.stringify(name)} [ref=e1]`;
      expect(parseSnapshot(`- ${isQuoted ? `'${key.replaceAll("'", "''")}'` : key}: text`)).toMatchObject([
        { name, ref: 'e1' },
      ]);
    }),
  );
});
