import { PrismaPg } from '@prisma/adapter-pg';
import { PrismaClient } from '@/generated/prisma/client';
import type { Config } from '../config';
import type { Log } from '../log';
import { openEmbedded } from './embedded';
import { applyMigrations } from './migrations';
import { openPostgres } from './postgres';
import { DROP_COPIES } from './snapshot';
import type { Database, Engine } from './types';

/** A transaction may queue behind others for the embedded database's one session. */
const TRANSACTION_LIMITS = { maxWait: 30_000, timeout: 60_000 };

type Location = Pick<Config, 'databaseUrl' | 'dataDir'>;

/** Opens PostgreSQL when the config names one, else the embedded database, and changes nothing in it. */
export function openEngine({ databaseUrl, dataDir }: Location, log: Log): Promise<Engine> {
  return databaseUrl ? openPostgres(databaseUrl, log) : openEmbedded(dataDir, log);
}

/** Opens the database and brings its schema up to date. */
export async function openDatabase(location: Location, log: Log): Promise<Database> {
  const engine = await openEngine(location, log);
  try {
    // A crash may have left a backup's copies, whose column types would stand in a migration's way.
    if (engine.embedded) await engine.pool.query(DROP_COPIES);
    await applyMigrations(engine.pool, log);
  } catch (error) {
    await engine.close();
    throw error;
  }
  const prisma = new PrismaClient({
    adapter: new PrismaPg(engine.pool),
    transactionOptions: TRANSACTION_LIMITS,
  });
  return {
    ...engine,
    prisma,
    async close() {
      await prisma.$disconnect();
      await engine.close();
    },
  };
}
