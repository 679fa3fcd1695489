import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeSpellings } from '../../../servers/doc-intel/entities/merging.js';
import { dateInName, statedDate } from '../../../servers/doc-intel/worker/dates.js';
import { namesInText } from '../../../servers/doc-intel/worker/parties.js';
import { holds } from '../../support/property.js';

const namesAs = (wanted, text) => [
  ...new Set(namesInText(text).flatMap(({ role, name }) => (role === wanted ? name : []))),
];

test.each([
  ['This Agreement is between Acme and Globex.', ['Acme', 'Globex']],
  [
    'This Lease is made by and between **Harbor View Holdings, LLC**, a Delaware limited liability company ("Landlord"), and Jane Q. Doe, an individual ("Tenant"). The Landlord and Other People agree.',
    ['Harbor View Holdings, LLC', 'Jane Q. Doe'],
  ],
  [
    'THIS DEED is dated 1 May 2020\n\nBETWEEN:\n\n- (1) NORTHWIND LIMITED, registered in England and Wales, of 1 High Street (the "Seller"); and\n- (2) Bank of Avalon PLC (the "Buyer").\n\nBACKGROUND',
    ['NORTHWIND LIMITED', 'Bank of Avalon PLC'],
  ],
  [
    '# Service contract\n\nbetween\n\nVogel GmbH & Co. KG\n\nHafenstraße 4, Kiel\n\nand\n\nAnna van der Berg\n\nScope Of Work',
    ['Vogel GmbH & Co. KG', 'Anna van der Berg'],
  ],
  ['Mietvertrag zwischen Jörg Müller und Özlem Kaya.', ['Jörg Müller', 'Özlem Kaya']],
  ['The agreement between Acme Inc. and Globex Corp. Both sides and Their Heirs agree.', ['Acme Inc.', 'Globex Corp.']],
  ['Maria Rossi ("Landlord") lets the flat to Tom O\'Neil ("Tenant").', ['Maria Rossi', "Tom O'Neil"]],
  ['---\nparties: [Acme, Inc., "Globex"]\n---', ['Acme, Inc.', 'Globex']],
  ['---\nparties:\n  - Acme Ltd\n  - Jane Doe\n---', ['Acme Ltd', 'Jane Doe']],
  ['| Tenant | Jane Doe |\n| --- | --- |\n| **Landlord** | Smith & Sons Ltd |', ['Jane Doe', 'Smith & Sons Ltd']],
  ['甲方：北京星河科技有限公司', ['北京星河科技有限公司']],
  ['Install Network Disk Archiver (Client) first.', []],
  ['The ferry runs between New York and Staten Island.', []],
  ['This is the entire agreement between the Buyer and the Seller.', []],
  ['We signed the contract. It ships between March and April.', []],
  ['| Customer | Order Number |\n\nCustomer: Where is my parcel?\nClient: Thanks', []],
])('the parties in %j', (text, parties) => {
  expect(namesAs('party', text)).toEqual(parties);
});

test('a company is known by its legal form, wherever it stands', () => {
  const text = `Dear Initech Ltd, we paid Jane Doe of Globex, Inc. and Acme B.V. today.
    It is a Delaware Corporation. See the Widget Limited Warranty. The Corporation agrees.`;
  expect(namesAs('named', text)).toEqual(['Initech Ltd', 'Globex, Inc.', 'Acme B.V.']);
});

function groupsOf(written) {
  const spellings = written.map((text) => {
    const [, name, address = ''] = text.match(/^(.*?) ?(?:<(.*)>)?$/);
    return { name, address };
  });
  return mergeSpellings(spellings).length;
}

test.each([
  [1, ['Jane Doe', 'DOE, Jane', 'Dr. Jane Doe', 'Jane Doe (Legal)', 'J. Doe', 'Jane A. Doe', '<jane.doe@a.test>']],
  [1, ['Bob Hale <b@a.test>', 'Robert Hale <B+x@A.test>', 'Robert Hale <r@b.test>']],
  [1, ['José Núñez', 'Jose Nunez']],
  [1, ['山田 太郎', '山田太郎']],
  [1, ['Acme Corp.', 'ACME CORPORATION', 'The Acme Corporation', 'Acme, Inc.', 'Acme']],
  [1, ['Smith & Sons Ltd', 'Smith and Sons Limited']],
  [2, ['Acme Ltd', 'Acme GmbH']],
  [2, ['John A. Smith', 'John B. Smith']],
  [3, ['John Smith', 'Jane Smith', 'J. Smith']],
  [2, ['John <a@a.test>', 'John <b@b.test>']],
  [2, ['J. Smith <a@a.test>', 'John Smith <b@b.test>']],
  [2, ['Customer Support <a@a.test>', 'Customer Support <b@b.test>']],
  [2, ['Ada Byrne <notifications@a.test>', 'Tom Hale <notifications@a.test>']],
  [3, ['Ada Byrne <list@a.test>', 'Tom Hale <list@a.test>', 'Eva Lind <list@a.test>']],
])('there are %i entities in %j', (groups, written) => {
  expect(groupsOf(written)).toBe(groups);
});

test('a date is taken only where the document gives it as its own, and it has one reading', () => {
  const forms = ['dated March 3, 2021', 'made this 3rd day of March, 2021', '**Date:** 03.03.2021', 'date: 2021-03-03'];
  for (const text of forms) expect(statedDate(text), text).toBe('2021-03-03');
  for (const text of ['Date: 01/02/2024', 'Due date: 2021-03-03', 'dated 31 February 2021', 'Born 3 March 2021'])
    expect(statedDate(text), text).toBeUndefined();
  expect(['a/scan_20210303.pdf', '2021-03-03/order 20211399.pdf'].map(dateInName)).toEqual(['2021-03-03', undefined]);
});

test('whatever the text, each name stands on the line that is given, and merging loses no spelling', () => {
  const words = [
    'Agreement',
    'between',
    'and',
    'Acme',
    'Ltd',
    'Jane',
    ',',
    '("Buyer")',
    '\n',
    'Tenant:',
    '.',
    '山',
    '&',
  ];
  holds(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 30, size: 'max' }), (chosen) => {
      const text = chosen.join(' ');
      const found = namesInText(text).map((one) => ({ ...one, address: '' }));
      for (const { line } of found) expect(text.split('\n')[line - 1]?.trim()).toBeTruthy();
      expect(new Set(mergeSpellings(found).flat())).toEqual(new Set(found));
    }),
  );
});
