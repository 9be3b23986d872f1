import type { Access, Consent } from './operation-definition';

export const CHECKS = ['connection', 'lifecycle', 'consent', 'exposure', 'assignment'] as const;

export type Check = (typeof CHECKS)[number];

export const CHECK_NAMES: Record<Check, string> = {
  connection: 'Connection',
  lifecycle: 'Lifecycle',
  consent: 'Consent',
  exposure: 'Exposure',
  assignment: 'Assignment',
};

export interface CheckFacts {
  connection: { tested: boolean; enabled: boolean };
  operation: {
    enabled: boolean;
    withdrawn: boolean;
    access: Access;
    consent: Consent;
    twinOf: string | null;
    availableToAgents: boolean;
    availableToFunctions: boolean;
    fullyDescribed: boolean;
  };
  /** A person running a tool in the Studio obeys the first three checks only. */
  audience: 'agent' | 'function' | 'person';
  assigned: boolean;
}

const FAILURES = {
  connection_untested: [
    'connection',
    'operator',
    'its connection has not passed its test',
    'finish setting it up',
  ],
  connection_disabled: ['connection', 'operator', 'its connection is switched off', 'switch it on'],
  withdrawn: ['lifecycle', 'operator', 'the server withdrew it', 'enable it if the server offers it again'],
  disabled: ['lifecycle', 'operator', 'it is switched off', 'enable it'],
  consent_revoked: ['consent', 'admin', 'its consent was revoked', 'lift the revocation'],
  consent_pending: ['consent', 'admin', 'it is a write whose consent is pending', 'give consent'],
  consent_held: [
    'consent',
    'admin',
    'it could stand in for an operation that an admin restricted',
    'give consent',
  ],
  not_for_agents: ['exposure', 'operator', 'it is not available to agents', 'tick Available to agents'],
  not_for_functions: [
    'exposure',
    'operator',
    'it is not available to functions',
    'tick Available to functions',
  ],
  undescribed: ['exposure', 'operator', 'a description is missing on it or on a parameter', 'write it'],
  unassigned: [
    'assignment',
    'operator',
    'it is not in the active version',
    'add it on Resources and activate a new version',
  ],
} as const satisfies Record<string, [Check, 'operator' | 'admin', string, string]>;

export type FailureReason = keyof typeof FAILURES;

export interface CheckFailure {
  check: Check;
  reason: FailureReason;
  fixedBy: 'operator' | 'admin';
  /** Reads after a colon: "it is switched off. An operator can enable it." */
  explanation: string;
}

const RULES: Record<Check, (facts: CheckFacts) => FailureReason | undefined> = {
  connection({ connection }) {
    if (!connection.tested) return 'connection_untested';
    return connection.enabled ? undefined : 'connection_disabled';
  },
  lifecycle({ operation }) {
    if (operation.withdrawn) return 'withdrawn';
    return operation.enabled ? undefined : 'disabled';
  },
  consent({ operation }) {
    if (operation.consent === 'revoked') return 'consent_revoked';
    if (operation.twinOf) return 'consent_held';
    return operation.access === 'read' || operation.consent === 'granted' ? undefined : 'consent_pending';
  },
  exposure({ operation, audience }) {
    if (audience === 'person') return undefined;
    if (audience === 'function') return operation.availableToFunctions ? undefined : 'not_for_functions';
    if (!operation.fullyDescribed) return 'undescribed';
    return operation.availableToAgents ? undefined : 'not_for_agents';
  },
  assignment: ({ assigned, audience }) => (assigned || audience === 'person' ? undefined : 'unassigned'),
};

function runCheck(check: Check, facts: CheckFacts): CheckFailure | undefined {
  const reason = RULES[check](facts);
  if (!reason) return undefined;
  const [, fixedBy, cause, remedy] = FAILURES[reason];
  return { check, reason, fixedBy, explanation: `${cause}. An ${fixedBy} can ${remedy}.` };
}

/** The one decision behind listing and calling. Undefined means that every check passes. */
export function firstFailure(facts: CheckFacts): CheckFailure | undefined {
  for (const check of CHECKS) {
    const failure = runCheck(check, facts);
    if (failure) return failure;
  }
  return undefined;
}

export function checkResults(facts: CheckFacts): { check: Check; failure: CheckFailure | null }[] {
  return CHECKS.map((check) => ({ check, failure: runCheck(check, facts) ?? null }));
}
