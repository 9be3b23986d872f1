import { v7 as uuid } from 'uuid';
import { tallyCalls } from '@/lib/activity/tally';
import { CLIENT_SECRET } from '@/lib/people/provider/registration';
import { storeInstallSecret } from '@/lib/platform/credentials/keyring';
import { hashKey } from '@/lib/platform/credentials/keys';
import { approvalRowName, SEALED_COLUMNS } from '@/lib/platform/credentials/sealed-columns';
import { takeLease } from '@/lib/platform/lease';
import { startMcpUpstream, tool, writeTool } from '../mcp-upstream';
import { signInFor, startProtectedServer, startScriptedProvider } from '../oauth';
import { agentClient } from '../rest-client';

/** These stand in committed fixtures, so they never change. They guard nothing real. */
export const TEST_SEALING_KEY = Buffer.from('a test key that guards no secret').toString('base64');
export const AGENT_KEY = 'pmy_agent_stored-data-test-key';
export const UPSTREAM_TOKEN = 'stored-data-upstream-token-5c1e9a';
const PASSAGE = 'Refunds take five days. “Größe” 数据 😀 \\ "quoted"';

const FAR_OFF = new Date('2100-01-01');

/** Gives every table a row, through the API where that is short. The stand-ins run until `close`. */
export async function fillInstall(permitry) {
  const { ok, services } = permitry;
  const upstream = await startMcpUpstream({
    token: UPSTREAM_TOKEN,
    tools: [tool('echo'), writeTool('record')],
  });
  const provider = await startScriptedProvider();
  const guarded = await startProtectedServer(provider, { tools: [tool('echo')] });

  const headers = { Authorization: `Bearer ${UPSTREAM_TOKEN}` };
  await ok('POST', '/connections', { type: 'mcp', name: 'Shop', url: upstream.url, headers });
  const setup = { type: 'mcp', url: guarded.url };
  await ok('POST', '/connections', { ...setup, name: 'Desk', signIn: await signInFor(permitry, setup) });
  await ok('POST', '/connections', { type: 'knowledge', name: 'Handbook' });
  await ok('POST', '/connections/handbook/documents', { documents: [{ name: 'refunds.md', text: PASSAGE }] });

  const { echo, record } = await permitry.operationsOf('shop');
  const { search } = await permitry.operationsOf('handbook');
  await ok('PATCH', `/operations/${search.id}`, { enabled: true, availableToFunctions: true });
  await ok('POST', `/operations/${search.id}/run`, { arguments: { query: 'refunds' } });
  const lookUp = await ok('POST', '/functions', {
    name: 'Look up',
    description: 'Searches the handbook.',
    inputSchema: { type: 'object', properties: { query: { type: 'string', description: 'What to find.' } } },
    source: 'export default (input, ops) => ops.handbook_search(input);',
    operations: [search.id],
  });
  await ok('POST', `/functions/${lookUp.slug}/publish`, {});

  const operations = [echo, record, search, (await permitry.operationsOf('desk')).echo];
  const { slug, keyId } = await permitry.agentWith(operations, { functions: [lookUp.slug] });
  await services.db.agentKey.update({ where: { id: keyId }, data: { keyHash: hashKey(AGENT_KEY) } });
  await services.gateway.policy.refresh();
  const agent = agentClient(permitry.url, AGENT_KEY);
  await agent.ok('PUT', '/runs/ticket-7', { labels: { customer: 'acme' } });
  for (const name of ['shop_echo', 'shop_record', 'desk_echo', 'not_assigned'])
    await agent.call(name, { text: PASSAGE }, { 'permitry-run-id': 'ticket-7' });
  await services.gateway.audit.flush();
  await tallyCalls(services, new AbortController().signal);

  const { id: agentId } = await services.db.agent.findUniqueOrThrow({ where: { slug } });
  await addRareRows(services, { agentId, operationId: record.id, ...(await permitry.person('admin')).actor });
  return {
    upstream,
    close: () => Promise.all([upstream, guarded, provider].map(async (standIn) => standIn.close())),
  };
}

/** What would take a browser, a second party or a long wait. */
async function addRareRows({ db, sealer }, { agentId, operationId, personId }) {
  await db.agentMember.create({ data: { agentId, personId } });
  await db.allowedHost.create({ data: { host: 'wiki.example.com', allowedBy: 'admin@example.com' } });
  await db.studioSession.create({ data: { personId, expiresAt: FAR_OFF } });
  await db.entryLink.create({
    data: {
      kind: 'invitation',
      keyHash: hashKey(uuid()),
      email: 'viewer@example.com',
      role: 'viewer',
      madeById: personId,
      expiresAt: FAR_OFF,
    },
  });
  await db.signInAttempts.create({ data: { key: 'viewer@example.com', expiresAt: FAR_OFF } });
  await db.identityProvider.create({
    data: {
      name: 'Company',
      issuer: 'https://id.example.com',
      clientId: 'permitry',
      joinDomains: ['example.com', 'a "b", {c}'],
      trustEmails: false,
      required: false,
    },
  });
  await storeInstallSecret(db, sealer, CLIENT_SECRET, 'stored-data-client-secret');
  await takeLease(db, 'stored-data', 60_000);
  await db.examplePart.create({ data: { id: uuid() } });
  await db.rateWindow.create({ data: { subjectId: agentId, endsAt: FAR_OFF } });
  await db.webhookMessage.create({
    data: { type: 'approval.pending', body: '{}', attempts: 1, deliveredAt: new Date() },
  });
  const id = uuid();
  const sealedArguments = sealer.seal('{"text":"Hello"}', approvalRowName(id));
  await db.approval.create({
    data: {
      id,
      fingerprint: id,
      operationId,
      agentId,
      caller: 'Service key',
      sealedArguments,
      expiresAt: FAR_OFF,
    },
  });
}

/** Opens every sealed value, and gives its text by row name. */
export async function openEverySeal({ database, sealer }) {
  const opened: Record<string, string> = {};
  for (const { table, column, id, boundTo = id, rowName } of SEALED_COLUMNS) {
    const { rows } = await database.pool.query(`SELECT * FROM "${table}"`);
    for (const row of rows) {
      const name = rowName(row[id], row[boundTo]);
      opened[name] = sealer.open(row[column], name);
    }
  }
  return opened;
}
