import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readMessages, sliceReply } from '@/lib/connectors/mcp/messages';
import { parseBody } from '@/lib/api/http';
import { readConfig } from '@/lib/platform/config';
import { distinctNames, identifierOf } from '@/lib/rules/column-names';
import { isPermitryError } from '@/lib/rules/errors';
import { readServiceAccountKey, readSheetLink } from '@/lib/rules/google-setup';
import { draftFromCurl } from '@/lib/rules/http/curl';
import { maskText } from '@/lib/rules/masking';
import { decodeHeaderValue } from '@/lib/rules/mcp-headers';
import { splitHostAndPort } from '@/lib/rules/network-address';
import { splitIntoPassages } from '@/lib/rules/passages';
import { readPaste } from '@/lib/rules/paste/read-paste';
import { readConnectionString } from '@/lib/rules/postgres-address';
import { misspeltParameter, templateParameters } from '@/lib/rules/prompt-template';
import { Scrubber } from '@/lib/rules/scrubber';
import { searchTerms } from '@/lib/rules/search-terms';
import { byForm, SEED } from './form';

const { limits } = readConfig({});
const scrubber = new Scrubber(['a "secret"/with+signs']);
const CONNECTION = { address: 'https://example.com', supplied: { headers: [], query: [] } };

/** Each with a start that gets input past its first check. */
const PARSERS = {
  paste: ['claude mcp add ', readPaste],
  'pasted settings': ['{"mcpServers":{"a":{"url":"https://example.com/', readPaste],
  curl: ['curl https://example.com/', (text) => draftFromCurl(text, CONNECTION)],
  'connection string': ['postgresql://', readConnectionString],
  'sheet link': ['https://docs.google.com/spreadsheets/', readSheetLink],
  'key file': ['{"type":', readServiceAccountKey],
  'request body': ['[', (text) => parseBody(Buffer.from(text), limits)],
  'MCP reply': ['{"jsonrpc":"2.0","id":1,"result":', (text) => sliceReply(text, 1) ?? readMessages(text)],
  'MCP header': ['=?base64?', decodeHeaderValue],
  'prompt template': ['{{', (text) => [templateParameters(text), misspeltParameter(text)]],
  'allowed host': ['[', splitHostAndPort],
  'column names': ['a', (text) => distinctNames(text.split(',').map(identifierOf))],
  'search text': ['a', (text) => Array.from(splitIntoPassages(text), searchTerms)],
  masking: ['key ', maskText],
  scrubbing: ['a ', (text) => scrubber.text(text)],
};

const SIGNS = Array.from(' \n\t"\'`\\/{}[]<>()$%&?#=:;,.@|^-_*aA1é\0\uD800');
const WORDS = [
  '{{',
  '}}',
  '${',
  '```',
  '\\\n',
  '\r\n',
  ' -H ',
  ' -d ',
  '--url ',
  'https://',
  'curl ',
  'npx ',
  'token',
  '__proto__',
  '1e999',
  '%ff',
];
const piece = fc.constantFrom(...SIGNS, ...WORDS);
const soup = (maxLength: number) =>
  fc.array(piece, { minLength: 1, maxLength, size: 'max' }).map((parts) => parts.join(''));

function parse(parser, text: string) {
  try {
    parser(text);
  } catch (error) {
    if (!isPermitryError(error)) throw error;
  }
}

test.each(Object.keys(PARSERS))(
  `%s: generated input gives a value or a clear error (seed ${SEED})`,
  (name) => {
    const [start, parser] = PARSERS[name];
    fc.assert(
      fc.property(
        fc.constantFrom('', start),
        fc.oneof(soup(40), fc.json(), fc.string({ unit: 'binary' })),
        (before, text) => parse(parser, before + text),
      ),
      { seed: SEED, numRuns: byForm(100, 3000) },
    );
  },
);

/** Input that repeats itself is what makes a pattern or a loop quadratic. At this size that takes seconds. */
test.each(Object.keys(PARSERS))(`%s: long, repeating input does not hang (seed ${SEED})`, (name) => {
  const [start, parser] = PARSERS[name];
  const units = [
    ...byForm([' ', '\n', ','], [...SIGNS, ...WORDS]),
    ...fc.sample(soup(3), { seed: SEED, numRuns: byForm(2, 30) }),
  ];
  const slow = units.filter((unit) => {
    const began = process.cpuUsage();
    parse(parser, `${start}${unit.repeat(60_000 / unit.length)}x`);
    return process.cpuUsage(began).user > 1_000_000;
  });
  expect(slow).toEqual([]);
});
