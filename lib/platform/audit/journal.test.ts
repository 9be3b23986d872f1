import { appendFileSync, cpSync, existsSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { freshEmbedded, removeFolder, temporaryFolder } from '@/testing/database';
import { startMcpUpstream } from '@/testing/mcp-upstream';
import { startPermitry } from '@/testing/permitry';
import { journalPath } from './journal';
import { recordId } from './record-id';

let permitry, upstream, agent, echo, folder;
beforeAll(async () => {
  permitry = await startPermitry({ database: await freshEmbedded() });
  folder = permitry.services.config.dataDir;
  upstream = await startMcpUpstream();
  const { slug } = await permitry.ok('POST', '/connections', {
    type: 'mcp',
    name: 'System',
    url: upstream.url,
  });
  ({ echo } = await permitry.operationsOf(slug));
  agent = await permitry.agentWith([echo]);
});
afterAll(() => Promise.all([permitry.stop({ keepData: false }), upstream.close()]));

const journal = () => (existsSync(journalPath(folder)) ? readFileSync(journalPath(folder), 'utf8') : '');
const textsIn = async (install) =>
  (await install.ok('GET', '/calls')).items.map((call) => call.arguments.text).toSorted();

/** Calls while other work has the one session, and resolves with how to end that work. */
async function callWhileHeld(texts) {
  const session = await permitry.services.database.pool.connect();
  for (const text of texts) {
    const reply = await agent.call(text.startsWith('refused') ? 'no_such_tool' : echo.toolName, { text });
    expect(reply.status).toBe(text.startsWith('refused') ? 404 : 200);
    await vi.waitFor(() => expect(journal()).toContain(text), 10_000);
  }
  return () => session.release();
}

test('reads go on while the database is held, and a crash then loses none and repeats none', async () => {
  let release = await callWhileHeld(['stored-before']);
  const storedSince = journal();
  release();
  await vi.waitFor(() => expect(existsSync(journalPath(folder))).toBe(false), 10_000);

  // The third is answered after the first has waited longer than calls may run ahead of the disk.
  release = await callWhileHeld(['read-1', 'refused-2', 'read-3', 'read-4']);
  const crashed = await temporaryFolder();
  cpSync(folder, crashed, { recursive: true });
  const line = journal().split('\n').at(-1);
  release();
  const expected = ['read-1', 'read-3', 'read-4', 'refused-2', 'stored-before'];
  expect(await textsIn(permitry)).toEqual(expected);

  const forged = line.replace('read-4', 'forged').replace(/"id":"\w/, '"id":"f');
  appendFileSync(journalPath(crashed), [storedSince, line, forged, line.slice(0, -9)].join('\n'));
  const database = { env: { PERMITRY_DATA_DIR: crashed }, remove: () => removeFolder(crashed) };
  const restarted = await startPermitry({ database });
  try {
    expect(await textsIn(restarted)).toEqual(expected);
    expect(await restarted.ok('GET', '/audit/verify')).toMatchObject({ ok: true });
    await vi.waitFor(() => expect(existsSync(journalPath(crashed))).toBe(false), 10_000);
  } finally {
    await restarted.stop({ keepData: false });
  }
});

test('calls wait for the database when the journal cannot take their records', async () => {
  const { audit } = permitry.services.gateway;
  await audit.flush();
  const refused = vi.spyOn(audit.journal, 'append').mockRejectedValue(new Error('disk full'));
  const session = await permitry.services.database.pool.connect();
  await agent.call(echo.toolName, { text: 'unsafe' });
  await vi.waitFor(() => expect(refused).toHaveBeenCalled(), 10_000);
  const waiting = audit.keepUp(Date.now() + 1000);
  session.release();
  refused.mockRestore();
  expect(waiting).toBeInstanceOf(Promise);
  await waiting;
  expect(await textsIn(permitry)).toContain('unsafe');
});

test('the journal sheds what is stored while the database stays a step behind', async () => {
  const { gateway, database } = permitry.services;
  await gateway.audit.flush();
  let session = await database.pool.connect();
  for (let round = 0; round < 5; round++) {
    for (let count = 0; count < 700; count++) {
      const at = Date.now();
      const action = `round-${round}`;
      gateway.audit.add({ id: recordId(at), kind: 'call', at, action, actor: 'Agent', outcome: 'refused' });
    }
    await vi.waitFor(() => expect(journal()).toContain(`round-${round}`), 10_000);
    if (round === 0) continue;
    // One commit gets through, of the round before.
    const next = database.pool.connect();
    session.release();
    session = await next;
    await vi.waitFor(() => expect(gateway.audit.backlog.records).toBe(0), 10_000);
  }
  const rounds = journal().match(/round-\d/g);
  session.release();
  await gateway.audit.flush();
  expect(rounds).not.toContain('round-0');
  expect(rounds.filter((round) => round === 'round-4')).toHaveLength(700);
  expect(await permitry.ok('GET', '/audit/verify')).toMatchObject({ ok: true });
});
