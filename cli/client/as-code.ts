import { Readable } from 'node:stream';
import type { Change } from '@/lib/configuration/plan';
import { isPermitryError, PermitryError } from '@/lib/rules/errors';
import { isJsonObject, stringifyJson } from '@/lib/rules/json';
import { isReservedVariable, referencesIn } from '@/lib/rules/variables';
import type { OutputOf } from '@/lib/use-case/registry';
import { download } from './files';
import { brief } from './format';
import { EXIT } from './outcome';
import { readJson, send } from './request';
import { note, print, printable, printJson } from './terminal';
import { readYaml, writeYaml, type YamlFile } from './yaml';

export interface ApplyOptions {
  json?: boolean;
  dryRun?: boolean;
  check?: boolean;
  testSetups?: boolean;
  keepCredentials?: boolean;
  assumeTested?: boolean;
}

const LONGEST_ON_ONE_LINE = 60;

export async function exportFile({ output, json }: { output?: string; json?: boolean }): Promise<void> {
  const reply = await readJson(
    await send({ method: 'GET', path: '/configuration/export', role: 'operator' }, {}),
  );
  const { configuration, variables, notes } = reply as OutputOf<'exportConfiguration'>;
  const needs =
    variables.length > 0
      ? ['permitry apply needs these variables:', ...variables.map((name) => `  ${name}`)]
      : [];
  const heading = needs.map((line) => `# ${line}\n`).join('');
  const text = json ? `${printable(stringifyJson(configuration, 2))}\n` : heading + writeYaml(configuration);
  await download(Readable.from([text]), output);
  for (const line of notes) note(line);
}

/** Only the variables that a setup names leave this process. */
function variablesFor({ value: { connections } }: YamlFile) {
  const entries = isJsonObject(connections) ? Object.values(connections).filter(isJsonObject) : [];
  const names = referencesIn(entries.map(({ setup }) => setup)).filter((name) => !isReservedVariable(name));
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => names.includes(name)));
}

/** Puts each of the server's complaints at its line. */
function located(error: unknown, file: YamlFile): unknown {
  if (!isPermitryError(error) || !error.facts.fields) return error;
  const lines = Object.entries(error.facts.fields).map(([field, message]) => {
    const parts = field.split('.').slice(1);
    const unknownKey = /^Unrecognized keys?: "([^"]+)"/.exec(message)?.slice(1) ?? [];
    return `${file.name}:${file.lineOf([...parts, ...unknownKey])}: ${parts.length > 0 ? `${parts.join('.')}: ` : ''}${message}`;
  });
  return new PermitryError(error.code, [...lines, 'Nothing was changed.'].join('\n'), error.facts);
}

function linesOf(value: unknown): string {
  if (value === null || (typeof value === 'object' && Object.keys(value).length === 0)) return '';
  return typeof value === 'string' ? `${value.trimEnd()}\n` : writeYaml(value);
}

async function describeField(name: string, from: unknown, to: unknown): Promise<string[]> {
  const isShort = (value: unknown) =>
    (value === null || typeof value !== 'object') && stringifyJson(value).length <= LONGEST_ON_ONE_LINE;
  if (isShort(from) && isShort(to))
    return [`${name}: ${from === null ? '' : `${brief(from, Infinity)} → `}${brief(to, Infinity)}`];
  const { diffLines } = await import('diff');
  const moved = diffLines(linesOf(from), linesOf(to)).filter(({ added, removed }) => added || removed);
  const marked = moved.flatMap(({ added, value }) =>
    value
      .trimEnd()
      .split('\n')
      .map((line) => `  ${added ? '+' : '-'} ${line.replace(/^- /, '')}`),
  );
  return [`${name}:`, ...marked];
}

async function printChanges(changes: Change[]): Promise<void> {
  const bySubject = new Map<string, Change[]>();
  for (const change of changes)
    bySubject.set(change.subject, [...(bySubject.get(change.subject) ?? []), change]);
  for (const [subject, steps] of bySubject) {
    print(`${steps[0]?.action === 'create' ? '+' : '~'} ${subject}`);
    for (const [name, { from, to }] of steps.flatMap(({ fields }) => Object.entries(fields)))
      for (const line of await describeField(name, from, to)) print(`    ${line}`);
  }
}

/** What an apply that stopped half way did and did not do. */
async function printProgress(error: unknown): Promise<void> {
  if (!isPermitryError(error) || !error.facts.notMade) return;
  const { changes, notMade } = error.facts as Record<'changes' | 'notMade', Change[]>;
  if (changes.length > 0) print('Made:');
  await printChanges(changes);
  print('Not made:');
  await printChanges(notMade);
}

export async function applyFile(path: string, { json, check, ...options }: ApplyOptions): Promise<void> {
  const file = await readYaml(path);
  const dryRun = Boolean(options.dryRun ?? check);
  const input = { ...options, dryRun, configuration: file.value, variables: variablesFor(file) };
  const response = await send(
    { method: 'POST', path: '/configuration/apply', role: 'operator' },
    input,
  ).catch(async (error: unknown) => {
    if (!json) await printProgress(error);
    throw located(error, file);
  });
  const reply = (await readJson(response)) as OutputOf<'applyConfiguration'>;
  const { changes, waiting, notes } = reply;
  if (check && changes.length + waiting.length > 0) process.exitCode = EXIT.differs;
  else if (!dryRun && waiting.length > 0) process.exitCode = EXIT.failed;
  if (json) return printJson(reply);

  await printChanges(changes);
  for (const line of notes) note(line);
  for (const { subject, untested } of waiting)
    note(`The ${subject} cannot go live while these are Untested: ${untested.join(', ')}.`);
  if (waiting.length > 0) note('Run each once and apply again, or have an admin add --assume-tested.');
  const count = `${changes.length} ${changes.length === 1 ? 'change' : 'changes'}`;
  if (changes.length === 0) print('No changes.');
  else print(dryRun ? `\n${count} to make. This was a dry run.` : `\nMade ${count}.`);
}
