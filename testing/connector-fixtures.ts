import { makeServiceAccountKey, startGoogleSheets } from './google-sheets';
import { listen } from './loopback';
import { startMcpUpstream } from './mcp-upstream';
import { startModelProvider } from './model-provider';
import { hasPostgres, NO_POSTGRES, startSampleDatabase } from './postgres-server';
import type { restClient } from './rest-client';
import { startStackOne } from './stackone';

/** What the contract suite needs to know of one connection type. */
export interface Fixture {
  /** The setup that reaches the system at `host`. */
  setup(host: string): object;
  /** The name of a read. */
  operation: string;
  /** Its spec, for a type whose operations are registered. */
  spec?: object;
  /** Makes the system answer the read with this text, and gives the read's arguments. */
  saying(text: string, permitry: ReturnType<typeof restClient>, slug: string): object | Promise<object>;
  /** Absent for a type with no address and no credential. */
  remote?: {
    host: string;
    secret: string;
    /** Laid over the setup. */
    wrongCredential: object;
    /** The variables that an exported file names for a connection called like its type, with their values. */
    variables: Record<string, string>;
  };
  close?(): Promise<unknown>;
}

interface FixtureSource {
  start(): Promise<Fixture>;
  /** The type has no address and no credential. */
  local?: true;
  /** Why it cannot run on this machine. */
  skip?: string | false;
}

const TOKEN = 'token-4f9c2e7a1b8d4c63a5e0';
const bearer = (token: string) => ({ headers: { Authorization: `Bearer ${token}` } });
const hostOf = (url: string) => new URL(url).host;
const withText = (text: string) => ({ text });
const TEXT_PARAMETER = { name: 'text', description: 'Any text.' };

export const CONNECTOR_FIXTURES: Record<string, FixtureSource> = {
  http: {
    async start() {
      const server = await listen(({ headers, url }, response) => {
        const text = new URL(url ?? '', 'http://api').searchParams.get('text');
        response.statusCode = headers.authorization === `Bearer ${TOKEN}` ? 200 : 401;
        response.setHeader('content-type', 'application/json').end(JSON.stringify({ text }));
      });
      return {
        setup: (host) => ({ url: `http://${host}`, testPath: '/me', ...bearer(TOKEN) }),
        operation: 'echo',
        spec: { method: 'GET', path: '/echo', parameters: [{ ...TEXT_PARAMETER, in: 'query' }] },
        saying: withText,
        remote: {
          host: server.host,
          secret: TOKEN,
          variables: { HTTP_AUTHORIZATION: `Bearer ${TOKEN}` },
          wrongCredential: bearer('wrong-token'),
        },
        close: server.close,
      };
    },
  },

  mcp: {
    async start() {
      const upstream = await startMcpUpstream({ token: TOKEN });
      return {
        setup: (host) => ({ url: `http://${host}/mcp`, ...bearer(TOKEN) }),
        operation: 'echo',
        saying: withText,
        remote: {
          host: hostOf(upstream.url),
          secret: TOKEN,
          variables: { MCP_AUTHORIZATION: `Bearer ${TOKEN}` },
          wrongCredential: bearer('wrong-token'),
        },
        close: () => upstream.close(),
      };
    },
  },

  postgres: {
    skip: !hasPostgres && NO_POSTGRES,
    async start() {
      const database = await startSampleDatabase('');
      return {
        setup: (host) => ({ connectionString: Object.assign(new URL(database.url), { host }).href }),
        operation: 'echo',
        spec: { sql: 'SELECT :text::text AS text', parameters: [TEXT_PARAMETER] },
        saying: withText,
        // A test server may trust any password, but never a user that it does not have.
        remote: {
          host: database.host,
          secret: database.password,
          variables: { POSTGRES_PASSWORD: database.password },
          wrongCredential: { user: 'no_such_user' },
        },
        close: () => database.stop(),
      };
    },
  },

  sheets: {
    async start() {
      const google = await startGoogleSheets({ Notes: [['Text']] });
      return {
        setup: (host) => ({ ...google.setup, apiOrigin: `http://${host}` }),
        operation: 'read_rows_notes',
        saying(text) {
          google.tabs.Notes = [['Text'], [text]];
          return {};
        },
        remote: {
          host: google.host,
          secret: google.setup.key.private_key,
          variables: { SHEETS_KEY: JSON.stringify(google.setup.key) },
          wrongCredential: { key: makeServiceAccountKey().file },
        },
        close: () => google.stop(),
      };
    },
  },

  knowledge: {
    local: true,
    start: async () => ({
      setup: () => ({}),
      operation: 'search',
      async saying(text, permitry, slug) {
        await permitry.ok('POST', `/connections/${slug}/documents`, {
          documents: [{ name: `${crypto.randomUUID()}.txt`, text }],
        });
        return { query: text };
      },
    }),
  },

  model: {
    async start() {
      const provider = await startModelProvider();
      return {
        setup: (host) => ({ ...provider.setup(), url: `http://${host}/v1` }),
        operation: 'ask',
        spec: { prompt: '{{text}}', parameters: { text: { description: 'Any text.' } } },
        saying(content) {
          const text = crypto.randomUUID();
          provider.mock.onMessage(text, { content });
          return { text };
        },
        remote: {
          host: hostOf(provider.url),
          secret: provider.apiKey,
          variables: { MODEL_API_KEY: provider.apiKey },
          wrongCredential: { apiKey: 'sk-wrong-key' },
        },
        close: provider.close,
      };
    },
  },

  stackone: {
    async start() {
      const stackOne = await startStackOne();
      return {
        setup: (host) => ({ ...stackOne.setup(), url: `http://${host}` }),
        operation: 'hris_list_employees',
        saying: (team) => ({ team }),
        remote: {
          host: hostOf(stackOne.url),
          secret: stackOne.apiKey,
          variables: { STACKONE_API_KEY: stackOne.apiKey },
          wrongCredential: { apiKey: 'v1.eu1.wrong-key' },
        },
        close: () => stackOne.close(),
      };
    },
  },
};
