import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse as parseSql } from 'libpg-query';
import { transform } from 'sucrase';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { packageRoot } from '@/lib/platform/paths';
import { unknownNames } from './names';
import { PAGES } from './pages';
import { startShell } from './shell';

/** Every shell example is run unless it matches one of these. Its names and syntax are checked all the same. */
const NOT_RUN = [
  [/\bnp[mx] /, 'installs, builds, tests or measures the project'],
  [/\bdocker /, 'needs Docker'],
  [/^permitry (backup (save|restore)|recover) /m, "opens a server's own data folder"],
  [/^permitry score-model /m, "needs the organisation's model"],
  [/"type": "postgres"/, 'needs a database server'],
  [/stackone/i, "goes to StackOne's own address"],
];

const parseCode = (text) => transform(text, { transforms: ['typescript', 'jsx'] });

/** Each throws on a syntax error. An example in a language that is not here fails. */
const PARSERS = {
  sh: (text) => execFileSync('bash', ['--norc', '-n'], { input: text }),
  json: JSON.parse,
  yaml: parseYaml,
  sql: (text) => parseSql(text.replace(/(?<!:):\w+/g, '$$1')),
  js: parseCode,
  ts: parseCode,
  tsx: parseCode,
};
const NO_PARSER = ['console', 'nginx', 'text'];

const examples = PAGES.flatMap((page) => page.examples);
const commands = examples.filter(({ language }) => language === 'sh');
const isRun = ({ text }) => !NOT_RUN.some(([pattern]) => pattern.test(text));

describe('a shell example succeeds', () => {
  let shell;
  beforeAll(async () => {
    shell = await startShell(PAGES);
    return shell.stop;
  });

  test.each(commands.filter(isRun))('$at', async ({ text }) => {
    expect(await shell.run(text)).not.toMatch(/"isError": ?true|"failed": ?\[\s*\{/);
  });

  test('and a refused request, a wrong option or an outside address does not', async () => {
    await expect(shell.run('curl "$PERMITRY_URL/api/v1/agents"')).rejects.toThrow('401');
    await expect(shell.run('permitry agents list --colour\ntrue')).rejects.toThrow('unknown option');
    await expect(shell.run('echo https://vendor.invalid')).rejects.toThrow('has no stand-in');
  });
});

test.each(NOT_RUN)('an example with %s is not run, as it %s', (pattern) => {
  expect(commands.some(({ text }) => pattern.test(text))).toBe(true);
});

test.each(examples.filter(({ language }) => !NO_PARSER.includes(language)))(
  '$at is well-formed $language',
  async ({ language, text }) => {
    expect(Object.keys(PARSERS)).toContain(language);
    await PARSERS[language](text);
  },
);

test.each(PAGES)('$path names real scripts, commands, routes, variables and files', async (page) => {
  const unrun = page.examples.filter((example) => example.language !== 'sh' || !isRun(example));
  const unknown = [];
  for (const text of [...page.spans, ...unrun.map((example) => example.text)])
    unknown.push(...(await unknownNames(text)));
  expect(unknown).toEqual([]);
});

test.each([
  'npm run deploy',
  'permitry backup upload',
  'permitry apply file.yaml --force',
  'DELETE /calls',
  'curl "$PERMITRY_URL/api/v1/agent/support"',
  'PERMITRY_PORT=1 npm start',
  'lib/gateway/missing.ts',
])('%s would be noticed', async (text) => {
  expect(await unknownNames(text)).toHaveLength(1);
});

function resolves(from, link) {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(from), file) : from;
  if (anchor) return PAGES.find(({ path }) => path === target)?.anchors.includes(anchor);
  return existsSync(join(packageRoot, target));
}

test.each(PAGES)('the links in $path resolve', ({ path, links }) => {
  expect(links.filter((link) => !/^https?:/.test(link) && !resolves(path, link))).toEqual([]);
});

test('the README links to every page', () => {
  const { links } = PAGES.find(({ path }) => path === 'README.md');
  expect(
    PAGES.map(({ path }) => path).filter((path) => path !== 'README.md' && !links.includes(path)),
  ).toEqual([]);
});
