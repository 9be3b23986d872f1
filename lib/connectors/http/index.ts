import { describeRequest, editableRequest } from '@/lib/rules/http/arguments';
import { routesOverlap } from '@/lib/rules/http/routes';
import { type HttpSpec, httpSpec } from '@/lib/rules/http/spec';
import type { Connector } from '../connector';
import { readDescription } from './openapi/read-description';
import { HttpSession } from './session';
import {
  type HttpSecret,
  httpSecretValues,
  type HttpSettings,
  type HttpSetup,
  httpSetup,
  httpSetupOf,
  prepareHttp,
} from './setup';

export const httpConnector = {
  type: 'http' as const,
  label: 'HTTP API',
  setup: httpSetup,
  prepare: prepareHttp,
  setupOf: httpSetupOf,
  secretValues: httpSecretValues,
  testsWithReads: true,
  registration: {
    spec: httpSpec,
    twinsOf: async (spec, address) => ({
      includes: (other, otherAddress) =>
        routesOverlap({ spec, url: new URL(address) }, { spec: other, url: new URL(otherAddress) }),
    }),
    editable: ({ spec, inputSchema }) => editableRequest(spec!, inputSchema),
    describe(spec, session) {
      if (session instanceof HttpSession) session.requireApartFromCredential(spec);
      return Promise.resolve(describeRequest(spec));
    },
  },
  async operationsInSetup(setup, platform, signal) {
    if (setup.openapi === undefined && setup.openapiUrl === undefined) return undefined;
    const { operations, setAside, systemName } = await readDescription(
      setup,
      prepareHttp(setup).settings,
      platform,
      signal,
    );
    return { operations, setAside, systemName };
  },
  signIn: (settings, { client }) =>
    settings.auth?.type === 'oauth' && client?.type === 'oauth' ? client : undefined,
  open: (link) => new HttpSession(link),
} satisfies Connector<HttpSetup, HttpSettings, HttpSecret, HttpSpec>;
