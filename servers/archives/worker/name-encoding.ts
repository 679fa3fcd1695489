import type { decode, encode } from 'iconv-lite';

interface Codecs {
  readonly decode: typeof decode;
  readonly encode: typeof encode;
}

/** How likely a character is in a file name, from itself and its code in the encoding. */
type Likelihood = (character: string, code: number) => number;

interface Candidate {
  readonly encoding: string;
  readonly likelihood: Likelihood;
  /** Its letters stand among ASCII ones, where those of other scripts come in runs. */
  readonly isLatin?: boolean;
}

const unlikely = 1e-9;
const rareIdeograph = 1e-6;

/** Each double-byte standard keeps its everyday characters together, between two codes. */
const everyday =
  (first: number, last: number, likelihood: number, lowestTrail = 0): Likelihood =>
  (character, code) => {
    if (code >= first && code <= last && (code & 0xff) >= lowestTrail) return likelihood;
    if (/[、。「」【】《》（）～・，！？\u3000０-９]/.test(character)) return 1e-3;
    return /\p{sc=Han}/u.test(character) && (code & 0xff) >= lowestTrail ? rareIdeograph : unlikely;
  };

const japanese: Likelihood = (character, code) => {
  if (/[ぁ-んァ-ヶー]/.test(character)) return 3e-3;
  return /[ｦ-ﾟ]/.test(character) ? 2e-4 : everyday(0x889f, 0x9872, 2e-4)(character, code);
};

/** Korean shares its codes with Chinese, but spends most of its text on few syllables. */
const commonSyllables = new Set(
  '이다는의에가을하고지기로서사한리자대도시정어인아수일나스보부전상제주구장적해문소성원화과개동계국공신비들를은라트용유관무회연경조미위학요내치마명실오방세선모중업재여행식진우영분교물안감발면결터드표그통산단체금간작품파양료본록년월최종새폴더글입니첨청설법역험출차프크포',
);

const korean: Likelihood = (character, code) =>
  commonSyllables.has(character) ? 4e-3 : everyday(0xb0a1, 0xc8fe, 5e-5, 0xa1)(character, code);

const cyrillic: Likelihood = (character) => {
  if (/[аеиклмнопрствд]/.test(character)) return 0.05;
  if (/[а-яё]/.test(character)) return 0.012;
  return /[А-ЯЁ№«»]/.test(character) ? 0.003 : /[іїєІЇЄ]/.test(character) ? 1e-3 : 1e-6;
};

const western: Likelihood = (character) => {
  if (/[éèäöüáàíóñçãß]/.test(character)) return 0.06;
  if (/[âêëîïôõùúûåæøÄÖÜÉÀÇÑÅØÁÍÓ]/.test(character)) return 0.01;
  return /[’–°§£€«»ºª]/.test(character) ? 2e-3 : 1e-5;
};

/** Of two that fit equally well, the earlier wins. */
const candidates: readonly Candidate[] = [
  { encoding: 'cp437', likelihood: western, isLatin: true },
  { encoding: 'cp850', likelihood: western, isLatin: true },
  { encoding: 'windows-1252', likelihood: western, isLatin: true },
  { encoding: 'gbk', likelihood: everyday(0xb0a1, 0xd7f9, 2.6e-4, 0xa1) },
  { encoding: 'shift_jis', likelihood: japanese },
  { encoding: 'big5', likelihood: everyday(0xa440, 0xc67e, 1.8e-4) },
  { encoding: 'euc-kr', likelihood: korean },
  { encoding: 'cp866', likelihood: cyrillic },
  { encoding: 'windows-1251', likelihood: cyrillic },
];

/** The encoding under which these names are likeliest. Detectors for prose need more text than names give. */
export function guessEncoding(names: readonly Buffer[], codecs: Codecs): string {
  // A folder's name repeats in each of its entries, and should count once.
  const parts = new Set(names.flatMap((name) => name.toString('latin1').split('/')));
  const sample = Buffer.from([...parts].join('/').slice(0, 4000), 'latin1');
  const scores = candidates.map((candidate) => scoreOf(sample, candidate, codecs));
  return candidates[scores.indexOf(Math.max(...scores))]?.encoding ?? 'cp437';
}

function scoreOf(sample: Buffer, { encoding, likelihood, isLatin }: Candidate, codecs: Codecs): number {
  const characters = [...codecs.decode(sample, encoding)];
  let score = 0;
  for (const [index, character] of characters.entries()) {
    // ASCII counts too: where one encoding sees a letter, another sees the second half of a character.
    if (character < '\x80') {
      score += Math.log(/[a-z\d./]/.test(character) ? 0.04 : /[\w ()-]/.test(character) ? 0.01 : 5e-4);
      continue;
    }
    const bytes = codecs.encode(character, encoding);
    score += Math.log(
      character === '\ufffd' ? unlikely ** 2 : likelihood(character, bytes.readUIntBE(0, bytes.length)),
    );
    const [before = '', after = ''] = [characters[index - 1], characters[index + 1]];
    const isOutOfPlace = isLatin ? before >= '\x80' : /[a-z]/i.test(before) || /[a-z]/i.test(after);
    if (isOutOfPlace) score += Math.log(0.02);
  }
  return score;
}
