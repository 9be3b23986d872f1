import type { OperationDefinition } from '@/lib/rules/operation-definition';
import type { CallRequest, Connector, Session } from '../connector';
import type { Database } from './database';
import type { PostgresLink } from './pool';
import {
  type PostgresSecret,
  type PostgresSettings,
  type PostgresSetup,
  postgresSetup,
  preparePostgres,
} from './setup';
import { type Statement, statementSpec } from './statement';

class PostgresSession implements Session<Statement> {
  #database: Promise<Database> | undefined;

  constructor(private readonly link: PostgresLink) {}

  /** The driver loads on first use. */
  get database(): Promise<Database> {
    return (this.#database ??= import('./database').then(({ Database }) => new Database(this.link)));
  }

  async test(signal: AbortSignal) {
    await (await this.database).test(signal);
  }

  async discover() {
    return { operations: [], setAside: [], systemName: this.link.settings.database };
  }

  async call(operation: OperationDefinition<Statement>, request: CallRequest) {
    return (await this.database).call(operation, request);
  }

  async close() {
    await (await this.#database)?.close();
  }
}

/** What a Postgres session can do beyond the connector interface. */
export function databaseOf(session: Session): Promise<Database> {
  if (!(session instanceof PostgresSession)) throw new TypeError('Not a Postgres session.');
  return session.database;
}

export const postgresConnector = {
  type: 'postgres' as const,
  label: 'Postgres database',
  setup: postgresSetup,
  prepare: preparePostgres,
  setupOf: (settings, secret) => ({ ...settings, password: secret('password') }),
  secretValues: ({ password }) => (password ? [password] : []),
  actsOn: ({ searchPath }) => searchPath,
  registration: {
    spec: statementSpec,
    twinsOf: async (statement) => (await import('./twins')).twinsOfStatement(statement),
    async describe(statement, session) {
      const { inputSchema, access, spec } = await (await databaseOf(session)).inspect(statement);
      return { inputSchema, marking: { access, source: 'sql' }, spec };
    },
  },
  open: (link) => new PostgresSession(link),
} satisfies Connector<PostgresSetup, PostgresSettings, PostgresSecret, Statement>;
