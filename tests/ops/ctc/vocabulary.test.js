import { createCtcDecoder, parseVocabulary } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { checkProperty } from '../../support/random.js';
import { createPeakedFrames } from './reference.js';

const parse = (text, format, options) => parseVocabulary(text, { format, ...options });

test.each(['a\nb', 'a\nb\n', 'a\r\nb\r\n', '\ufeffa\nb', 'a\nb\n\n\n', '\na\nb\n', '\na\nb\n \n'])(
  'reads the PaddleOCR dictionary %j',
  (text) => {
    expect(parse(text, 'paddleocr')).toEqual({ vocabulary: ['', 'a', 'b', ' '], blankIndex: 0, visualOrder: true });
  },
);

test('keeps every line of a PaddleOCR dictionary at its index, untrimmed', () => {
  const entries = ['\u3000', '{', '"', '', '\ufffd', '𠮷', '\u2028', 'a 1', ' '];
  expect(parse(`${entries.join('\n')}\n`, 'paddleocr').vocabulary).toEqual(['', ...entries, ' ']);
});

test('reads a vocab.json', () => {
  expect(parse('{"A":4,"<pad>":0,"|":3,"<s>":1,"</s>":2}', 'huggingface')).toEqual({
    vocabulary: ['', '', '', ' ', 'A'],
    blankIndex: 0,
  });
  expect(parse('{\r\n\t"__proto__": 0,\r\n\t"\\u00e9\\"": 1,\r\n\t"[PAD]": 2\r\n}\r\n', 'huggingface')).toEqual({
    vocabulary: ['__proto__', 'é"', ''],
    blankIndex: 2,
  });
});

test("reads sherpa's tokens.txt", () => {
  expect(parse('▁a 0\r\nb 1\r\n<blk> 2\r\n', 'sherpa')).toEqual({ vocabulary: [' a', 'b', ''], blankIndex: 2 });
  expect(parse('7 3\n  1\n<blank>\t0\n\n▁x▁ 2 \n\u3000 4\n', 'sherpa')).toEqual({
    vocabulary: ['', ' ', ' x ', '7', '\u3000'],
    blankIndex: 0,
  });
});

const formatTokens = (tokens) => tokens.map((token, id) => `${token} ${id}\n`).join('');
const BY_LANGUAGE = '{"eng":{"<pad>":0,"a":1},"fra":{"<pad>":0,"|":1,"é":2}}';

test.each([
  ['paddleocr', 'a\nb', { classCount: 3 }, ['', 'a', 'b'], 0],
  ['paddleocr', '\na\n ', { classCount: 4 }, ['', 'a', ' ', ' '], 0],
  ['paddleocr', 'blank\na', { classCount: 2 }, ['', 'a'], 0],
  ['paddleocr', 'a\nb', { classCount: 3, blankIndex: -1 }, ['a', 'b', ''], 2],
  ['paddleocr', 'a\n-', { classCount: 2, blankIndex: 1 }, ['a', ''], 1],
  ['sherpa', formatTokens(['<blk>', '<sos/eos>', '▁a', '#0', '#1']), {}, ['', '', ' a'], 0],
  ['sherpa', formatTokens(['<blk>', '#1', 'a', '#0', '#1']), { classCount: 5 }, ['', '#1', 'a', '', ''], 0],
  ['sherpa', formatTokens(['<eps>', '</s>', '|']), {}, ['', '', '|'], 0],
  ['sherpa', formatTokens(['<eps>', '<blk>', 'a']), {}, ['', '', 'a'], 1],
  ['sherpa', formatTokens(['<unk>', '<s>', '▁the']), { blankIndex: 0 }, ['', '', ' the'], 0],
  ['sherpa', formatTokens(['<unk>', 'a']), { blankIndex: 2 }, ['<unk>', 'a', ''], 2],
  ['huggingface', '{"<pad>":0,"<blank>":1,"▁o":2}', {}, ['', '', ' o'], 1],
  ['huggingface', '{"|":0," ":0,"[UNK]":1,"[PAD]":2}', { classCount: 5 }, [' ', '[UNK]', '', '', ''], 2],
  ['huggingface', '{"a":0,"[PAD]":1,"<s>":2,"</s>":3}', { classCount: 2 }, ['a', ''], 1],
  ['huggingface', BY_LANGUAGE, { language: 'fra' }, ['', ' ', 'é'], 0],
  ['huggingface', '{"tur":{"a":0,"[PAD]":1}}', {}, ['a', ''], 1],
])('reads the %s file %j with %j', (format, text, options, vocabulary, blankIndex) => {
  expect(parse(text, format, options)).toMatchObject({ vocabulary, blankIndex });
});

test.each([0, 1])('where <s> is 0 and <pad> is 1, class %i works as the blank, also after JSON', (blank) => {
  const parsed = parse('{"<s>":0,"<pad>":1,"</s>":2,"|":3,"A":4,"B":5}', 'huggingface');
  const decoder = createCtcDecoder({ ...JSON.parse(JSON.stringify(parsed)), input: 'probs' });
  const x = createPeakedFrames([blank, 4, blank, blank, 4, blank], 6);
  const results = [{}, { beamWidth: 4 }, { allow: ['A'] }].map((options) => decoder.decode(x, options));
  for (const { text, logProb, tokens } of [...results, decoder.align(x, [4, 4])]) {
    expect([text, tokens.map(({ start, end }) => `${start}-${end}`)]).toEqual(['AA', ['1-2', '4-5']]);
    expect(logProb).toBeCloseTo(6 * Math.log(0.998), 1);
  }
  expect(decoder.decode([[0.3, 0.3, 0, 0, 0.4, 0]], { beamWidth: 2 }).logProb).toBeCloseTo(Math.log(0.6), 9);
});

const decodeAsUtf8 = (text, encoding) => Buffer.from(text, encoding).toString('utf8');

test.each(
  [
    ['sherpa', '<blk> 0\na 1\nb 3', /line 3 .*2 is missing.*"b" with id 3/],
    ['sherpa', '<blk> 1\na 2', /line 1 .*0 is missing/],
    ['sherpa', '<blk> 0\na 99999999999999999999', /line 2 .*1 is missing/],
    ['sherpa', '<blk> 0\na 1\nb 1', /line 3 .*repeat the id of "a".*"b"/],
    ['sherpa', 'a 0\nb 1', /blankIndex .*<blk>, <blank>, <eps>/],
    ['sherpa', '<blk> 0\na -1', /line 2 .*"a -1"/],
    ['sherpa', 'a\nb', /line 1 .*a token, a space and an id/],
    ['sherpa', '{"<pad>": 0}', /"huggingface"/],
    ['sherpa', '<unk>\t0\n▁a\t-3.25\n', /SentencePiece/],
    ['sherpa', '<blk> 0\na 1', /classCount must be 2 .*3/, { classCount: 3 }],
    ['sherpa', '<blk> 0\na 1', /blankIndex .*-2 to 1/, { blankIndex: 3 }],
    ['sherpa', '<blk> 0', /"huggingface" with language/, { language: 'eng' }],
    ['huggingface', '{"<pad>":0,\n"a":1,\n"\\u0061":2}', /line 3 .*repeat a token.*"a"/],
    ['huggingface', '{"<pad>":0,"a":0}', /repeat the id of "<pad>".*"a"/],
    ['huggingface', '{"a":0}', /blankIndex .*<pad>/],
    ['huggingface', '{"<pad>":0,\n"a":1,\n}', /line 3 .*JSON/],
    ['huggingface', '{"<pad>":0,\n"a":1', /line 2 .*the end of the text/],
    ['huggingface', '{"<pad>":0}\n{}', /line 2 .*nothing after/],
    ['huggingface', '{"<pad>":0,"a":1.5}', /id for "a".*1\.5/],
    ['huggingface', BY_LANGUAGE, /language .*"eng", "fra".*undefined/],
    ['huggingface', BY_LANGUAGE, /language .*"deu"/, { language: 'deu' }],
    ['huggingface', '{"<pad>":0,"a":1}', /classCount must be at least 2/, { classCount: 1 }],
    ['huggingface', '<blk> 0\na 1', /"sherpa"/],
    ['huggingface', '{"tokenizer_class": "Wav2Vec2CTCTokenizer"}', /configuration.*vocab\.json/],
    ['paddleocr', '\n', /empty/],
    ['paddleocr', 'a\rb\r', /line 1 .*LF or CRLF/],
    ['paddleocr', 'a\nb', /classCount must be 3 or 4/, { classCount: 2 }],
    ['paddleocr', '0123456789abcdef\n', /one long line/],
    ['paddleocr', '{\n  "<pad>": 0\n}', /"huggingface"/],
    ['paddleocr', '<blk> 0\na 1\n', /"sherpa"/],
    ['paddleocr', decodeAsUtf8('a\né\nü\n', 'latin1'), /line 2 .*UTF-8/],
  ].map(([format, text, message, options]) => ({ format, text, message, options })),
)('rejects the $format file $text', ({ format, text, message, options }) => {
  expectError(() => parse(text, format, options), RangeError, /^parseVocabulary: /, message);
});

test.each([
  ['\n\n<!DOCTYPE html>\n<html>\n<body>404</body>\n</html>\n', /HTML.*raw file/],
  ['version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n', /Git LFS/],
  ['Global:\r\n  model_name: rec\r\nPostProcess:\r\n  character_dict:\r\n  - a\r\n', /YAML.*character_dict/],
  ['{"version": "1.0", "added_tokens": [], "model": {"vocab": {"<pad>": 0}}}', /tokenizer\.json.*vocab/],
  ['["a", "b"]', /JSON array/],
  ['404: Not Found', /HTTP error/],
  [decodeAsUtf8('\ufeffa\nb\n', 'utf16le'), /UTF-16/],
])('every format names the kind of %j', (text, message) => {
  for (const format of ['paddleocr', 'huggingface', 'sherpa'])
    expectError(() => parse(text, format), RangeError, message);
});

test('rejects bytes, and a missing or unknown format', () => {
  expectError(() => parse(Buffer.from('a'), 'paddleocr'), TypeError, /text must be a string/);
  expectError(() => parseVocabulary('a'), TypeError, /format/);
  expectError(() => parse('a', 'nemo'), RangeError, /format.*"nemo"/);
});

describe.each(['paddleocr', 'huggingface', 'sherpa'])('random %s files', (format) => {
  const CHARACTERS = [...'ab07é中𠮷\u3000\u00a0\u2028▁|\\/<>,:#', '"', '{'];
  const INSERTIONS = [
    '',
    ...CHARACTERS,
    ...' \t\n\r\0\ufeff\ufffd}[-.e1',
    '\ud800',
    '<pad>',
    '<blk>',
    ' 0\n',
    '"a":1,',
  ];

  function createValidFile({ nextInt, pickOne, nextBoolean }) {
    const createToken = () => pickOne(CHARACTERS) + (nextBoolean() ? pickOne('ab') : '');
    const tokens = [...new Set(Array.from({ length: nextInt(1, 12) }, createToken))];
    let lines = tokens;
    let expected = { vocabulary: ['', ...tokens, ' '], blankIndex: 0, visualOrder: true };
    if (format !== 'paddleocr') {
      const isSherpa = format === 'sherpa';
      const blankIndex = nextInt(0, tokens.length);
      const vocabulary = tokens.map((token) => (token === '|' && !isSherpa ? ' ' : token.replace('▁', ' ')));
      expected = { vocabulary: vocabulary.toSpliced(blankIndex, 0, ''), blankIndex };
      const entries = [];
      const blank = pickOne(isSherpa ? ['<blk>', '<blank>'] : ['<pad>', '[PAD]']);
      for (const [id, token] of tokens.toSpliced(blankIndex, 0, blank).entries()) {
        entries.splice(
          nextInt(0, id),
          0,
          isSherpa ? `${token}${pickOne(' \t')}${id}` : `${JSON.stringify(token)}: ${id}`,
        );
      }
      lines = isSherpa ? entries : `{${entries.join(pickOne([',', ',\n  ']))}}`.split('\n');
    }
    const newline = pickOne(['\n', '\r\n']);
    return { text: pickOne(['', '\ufeff']) + lines.join(newline) + newline.repeat(nextInt(0, 2)), expected };
  }

  test('a valid one is read, and a damaged one is read or rejected with a RangeError', () => {
    checkProperty(200, (random) => {
      const { text, expected } = createValidFile(random);
      expect(parse(text, format)).toEqual(expected);
      const index = random.nextInt(0, text.length);
      const damaged = text.slice(0, index) + random.pickOne(INSERTIONS) + text.slice(index + random.pickOne([0, 1, 8]));
      try {
        const { vocabulary, blankIndex } = parse(damaged, format);
        expect(vocabulary[blankIndex]).toBe('');
      } catch (error) {
        expect(`${error}`).toMatch(/^RangeError: parseVocabulary: /);
      }
    });
  });
});
