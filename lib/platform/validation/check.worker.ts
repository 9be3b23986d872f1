import type { JsonSchema } from '@/lib/rules/operation-definition';
import { serveJobs } from '../aside/serve';
import { check } from './check';

export interface Checking {
  schemaJson: string;
  json: string;
}

/** Whoever started this thread keeps the time. */
const UNLIMITED = { work: Infinity, weight: Infinity, schemaLength: Infinity, ms: Infinity };

/** The same text gives the same object, and so finds its compiled form. They go when the thread is ended. */
const schemas = new Map<string, JsonSchema>();

serveJobs(({ schemaJson, json }: Checking) => {
  const schema = schemas.get(schemaJson) ?? (JSON.parse(schemaJson) as JsonSchema);
  schemas.set(schemaJson, schema);
  return check(schema, json, UNLIMITED);
});
