import { posix, win32 } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { guessEncoding } from '../../../servers/archives/worker/name-encoding.js';
import { pathInside } from '../../../servers/archives/worker/selection.js';
import { holds } from '../../support/property.js';

const names = {
  gbk: ['中文.txt', '测试.txt', '新建文本文档.txt', '文件夹/说明.doc', '2024年报表.xlsx', '合同扫描件.pdf'],
  shift_jis: ['日本語.txt', 'テスト.txt', '表.csv', '新しいフォルダー/見積書.xls', '請求書2024.pdf', '資料.doc'],
  big5: ['測試文件.txt', '新增資料夾/說明.doc', '會議記錄.txt'],
  'euc-kr': ['새 폴더/보고서.hwp', '한글.txt', '계약서.pdf', '사진.jpg'],
  cp866: ['Отчёт.doc', 'Новая папка/договор.txt', 'тест.txt'],
  'windows-1251': ['документы/счет.txt', 'Привет.txt'],
  cp437: ['café.txt', 'Übersicht.pdf', 'Größe.txt', 'año 2020/résumé.doc'],
  cp850: ['informação.txt'],
  'windows-1252': ['résumé.txt', 'Müller.pdf'],
};

test.each(Object.entries(names))('a single name in %s is enough to read it', (encoding, written) => {
  const read = written
    .map((name) => iconv.encode(name, encoding))
    .map((bytes) => iconv.decode(bytes, guessEncoding([bytes], iconv)));
  expect(read).toEqual(written);
});

test('a name that is let through stays in the folder on every system', () => {
  const name = fc
    .array(fc.constantFrom('..', '.', '/', '\\', 'a', 'C:', ' '), { maxLength: 9 })
    .map((parts) => parts.join(''));
  holds(
    fc.property(name, (written) => {
      const path = pathInside(written);
      if (path === undefined) return;
      expect(`${posix.join('/top/out', path)}/`).toMatch(/^\/top\/out\//);
      expect(`${win32.join('D:\\top\\out', path)}\\`).toMatch(/^D:\\top\\out\\/);
    }),
    3000,
  );
});
