import type { z } from 'zod';
import * as activity from '@/lib/activity';
import * as agents from '@/lib/agents';
import * as builder from '@/lib/builder';
import * as configuration from '@/lib/configuration';
import * as connections from '@/lib/connections';
import * as controls from '@/lib/controls';
import * as example from '@/lib/example';
import * as functions from '@/lib/functions';
import * as httpApi from '@/lib/http-api';
import * as knowledge from '@/lib/knowledge';
import * as maintenance from '@/lib/maintenance';
import * as manual from '@/lib/manual';
import * as models from '@/lib/models';
import * as operations from '@/lib/operations';
import * as organisation from '@/lib/organisation';
import * as people from '@/lib/people';
import * as playground from '@/lib/playground';
import * as stackOne from '@/lib/stackone';
import * as signIn from '@/lib/sign-in';
import * as postgres from '@/lib/postgres';
import * as webhook from '@/lib/webhook';
import type { UseCase } from './define';

/** Every use case by name. An area's `index.ts` exports its use cases and nothing else. */
export const USE_CASES = {
  ...activity,
  ...agents,
  ...builder,
  ...configuration,
  ...connections,
  ...controls,
  ...example,
  ...functions,
  ...httpApi,
  ...knowledge,
  ...maintenance,
  ...manual,
  ...models,
  ...operations,
  ...organisation,
  ...people,
  ...playground,
  ...stackOne,
  ...signIn,
  ...postgres,
  ...webhook,
} satisfies Record<string, UseCase>;

export type UseCaseName = keyof typeof USE_CASES;
export type InputOf<Name extends UseCaseName> = z.input<(typeof USE_CASES)[Name]['input']>;
export type OutputOf<Name extends UseCaseName> = Awaited<ReturnType<(typeof USE_CASES)[Name]['run']>>;
