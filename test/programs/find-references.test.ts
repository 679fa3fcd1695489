import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { gatewayWith } from '../support/gateway.js';
import { repository } from '../support/scratch.js';

test('find_references tells two Python methods of one name apart through pyright', async () => {
  const { ok, scratch } = await gatewayWith(
    {
      'shop.py': 'class Cart:\n    def total(self): ...\n\nclass Bill:\n    def total(self): ...\n',
      'use.py': 'from shop import Bill, Cart\nCart().total()\nBill().total()\ntotal = 1\n',
    },
    { env: { PATH: [join(repository, 'node_modules', '.bin'), process.env.PATH].join(delimiter) } },
  );
  expect(await ok('find_references', { name: 'Cart.total' })).toBe(
    [
      '2 lines for shop.py:2-2 method Cart.total, exact by pyright:',
      '  shop.py:2: def total(self): ...',
      '  use.py:2: Cart().total()',
    ].join('\n'),
  );

  scratch.configure('settings.json', { lsp: { servers: { pyright: { enabled: false } } } });
  expect(await ok('find_references', { name: 'Cart.total' })).toMatch(/^5 lines for total, not exact/);
});
