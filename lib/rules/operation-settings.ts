import { withAutomaticConsent } from './consent';
import { PermitryError } from './errors';
import { type Access, type Consent, missingDescriptions } from './operation-definition';
import { type Circumstances, type OperationState, withoutChosenAccess } from './operation-state';
import { heldAsTwinOf, restrictedNamesake } from './restrictions';

/** What people set on an operation. Null takes away an admin's marking or a written description. */
export interface OperationSettings {
  enabled: boolean;
  access: Access | null;
  accessChecked: boolean;
  consent: Consent;
  availableToAgents: boolean;
  availableToFunctions: boolean;
  description: string | null;
  parameterDescriptions: Record<string, string | null>;
}

export type SettingsPatch = Partial<OperationSettings>;

export const needsAdmin = (patch: SettingsPatch) => patch.access !== undefined || patch.consent !== undefined;

/** The present value of each setting that the patch names. */
export function settingsNamed(state: OperationState, patch: SettingsPatch): SettingsPatch {
  const written = new Map(Object.entries(state.writtenParameters));
  const settings: OperationSettings = {
    enabled: state.enabled,
    access: state.accessSource === 'admin' ? state.access : null,
    accessChecked: state.accessChecked,
    consent: state.consent,
    availableToAgents: state.availableToAgents,
    availableToFunctions: state.availableToFunctions,
    description: state.writtenDescription,
    parameterDescriptions: Object.fromEntries(
      Object.keys(patch.parameterDescriptions ?? {}).map((name) => [name, written.get(name) ?? null]),
    ),
  };
  return Object.fromEntries(
    Object.entries(settings).filter(([name]) => patch[name as keyof SettingsPatch] !== undefined),
  );
}

export function applySettings<State extends OperationState>(
  state: State,
  patch: SettingsPatch,
  circumstances: Circumstances,
): State {
  if (needsAdmin(patch) && !circumstances.byAdmin) {
    throw new PermitryError(
      'forbidden',
      'Only an admin, in person, can set Access or give and revoke consent.',
    );
  }
  if (patch.enabled && state.withdrawn) {
    throw new PermitryError(
      'conflict',
      `The server withdrew ${state.definition.name}. It can be enabled once Discover tools finds it again.`,
    );
  }
  let next: State = {
    ...withDescriptions(state, patch),
    enabled: patch.enabled ?? state.enabled,
    accessChecked: patch.accessChecked ?? state.accessChecked,
    availableToAgents: patch.availableToAgents ?? state.availableToAgents,
    availableToFunctions: patch.availableToFunctions ?? state.availableToFunctions,
  };
  if (patch.availableToAgents) requireDescriptions(next);
  // Whoever enables a new or changed tool has seen it.
  if (patch.enabled) next = { ...next, notice: null, replacedDefinition: null };
  // The same tool may have been restricted on another connection since this one arrived.
  if (patch.enabled && !state.enabled && state.consentBy === null)
    next = heldAsTwinOf(next, restrictedNamesake(next, circumstances.restrictions));
  if (patch.access !== undefined) next = withAccess(next, patch.access, circumstances);
  if (patch.consent !== undefined) next = withConsent(next, patch.consent, circumstances);
  return patch.enabled || patch.access !== undefined ? withAutomaticConsent(next, circumstances) : next;
}

function withAccess<State extends OperationState>(
  state: State,
  access: Access | null,
  { who, now }: Circumstances,
): State {
  if (access === null) return state.accessSource === 'admin' ? withoutChosenAccess(state) : state;
  return {
    ...state,
    access,
    accessSource: 'admin',
    accessSetBy: who,
    accessSetAt: now,
    accessChecked: true,
    readClaimed: false,
  };
}

function withConsent<State extends OperationState>(
  state: State,
  consent: Consent,
  { who, now }: Circumstances,
) {
  const pending = consent === 'pending';
  return {
    ...state,
    consent,
    consentBy: who,
    consentAt: now,
    twinOf: pending ? state.twinOf : null,
    consentNeedsAdmin: pending,
  };
}

function withDescriptions<State extends OperationState>(state: State, patch: SettingsPatch): State {
  const written = new Map(Object.entries(state.writtenParameters));
  for (const [name, text] of Object.entries(patch.parameterDescriptions ?? {})) {
    if (!text) written.delete(name);
    else if (Object.hasOwn(state.definition.inputSchema.properties ?? {}, name)) written.set(name, text);
    else throw new PermitryError('invalid_input', `${state.definition.name} has no parameter "${name}".`);
  }
  return {
    ...state,
    writtenDescription:
      patch.description === undefined ? state.writtenDescription : patch.description || null,
    writtenParameters: Object.fromEntries(written),
  };
}

function requireDescriptions(state: OperationState): void {
  const missing = missingDescriptions(state);
  const places = [
    ...(missing.operation ? ['the operation'] : []),
    ...missing.parameters.map((name) => `"${name}"`),
  ];
  if (places.length === 0) return;
  throw new PermitryError(
    'conflict',
    `${state.definition.name} needs a description on ${new Intl.ListFormat('en').format(places)} before agents can have it. Write what is missing, then try again.`,
    { missing },
  );
}
