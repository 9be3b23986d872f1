import { markingOf } from './access-ladder';
import { askAgain, reopenConsent, withAutomaticConsent } from './consent';
import { PermitryError } from './errors';
import { sameJson } from './json';
import type { Access, OperationDefinition } from './operation-definition';
import type { Circumstances, OperationState } from './operation-state';
import { heldIfTwin, isRestricted, protectRestricted } from './restrictions';

/** The system no longer offers it. Settings and any unaccepted change stay. */
export function withdraw<State extends OperationState>(state: State): State {
  return state.withdrawn ? state : { ...state, withdrawn: true, enabled: false, notice: 'withdrawn' };
}

/** The system offers it with this definition. Gives back the same object when that is no news. */
export function offer<State extends OperationState>(
  before: State,
  offered: OperationDefinition,
  circumstances: Circumstances,
): State {
  const state: State = before.withdrawn ? { ...before, withdrawn: false, notice: 'returned' } : before;
  if (sameJson(offered, state.proposedDefinition ?? state.definition)) return state;
  const marked = followMarking(state, offered);
  if (sameJson(offered, state.definition)) return { ...marked, proposedDefinition: null };
  // Switching it off and on must not let new text through to agents.
  const pinned = state.enabled || state.availableToAgents || state.proposedDefinition;
  if (pinned || (isRerouted(state, offered) && isRestricted(state, circumstances.restrictions)))
    return { ...marked, proposedDefinition: offered };
  return {
    ...adopt(marked, offered, circumstances),
    notice: state.notice ?? 'updated',
    replacedDefinition: state.notice === 'added' ? null : (state.replacedDefinition ?? state.definition),
  };
}

/** A read that turns into a write does so at once. The other way round waits for an admin. */
function followMarking<State extends OperationState>(state: State, offered: OperationDefinition): State {
  if (state.accessSetBy !== null) return state;
  const stillInferred =
    state.accessSource === 'model' && offered.description === state.definition.description;
  const marking = markingOf(offered, stillInferred ? state.access : undefined);
  if (marking.access === state.access) return { ...state, ...marking, readClaimed: false };
  if (marking.access === 'read') return { ...state, readClaimed: true };
  return reopenConsent({ ...state, ...marking, accessChecked: false, readClaimed: false }, true);
}

/** An imported description comes from a person, so another route in it is an edit. */
const isRerouted = ({ source, definition }: OperationState, { spec }: OperationDefinition) =>
  source !== 'discovered' && !sameJson(spec, definition.spec);

function adopt<State extends OperationState>(
  state: State,
  definition: OperationDefinition,
  circumstances: Circumstances,
): State {
  const next = { ...state, definition, proposedDefinition: null, testedAt: null };
  if (!isRerouted(state, definition)) return next;
  protectRestricted(state, circumstances.restrictions);
  return askAgain(next, circumstances);
}

/** Someone has seen what the system changed, and takes it. */
export function accept<State extends OperationState>(before: State, circumstances: Circumstances): State {
  const seen: State = { ...before, notice: null, replacedDefinition: null };
  if (seen.withdrawn) return seen;
  const state = seen.proposedDefinition ? adopt(seen, seen.proposedDefinition, circumstances) : seen;
  if (!state.readClaimed || !circumstances.byAdmin) return state;
  return { ...state, ...markingOf(state.definition), readClaimed: false, accessChecked: true };
}

/** A person gives a registered operation a new definition. */
export function edit<State extends OperationState>(
  state: State,
  definition: OperationDefinition,
  circumstances: Circumstances,
): State {
  const reworded = { ...state, definition, proposedDefinition: null };
  const { spec, marking } = state.definition;
  if (sameJson([spec, marking], [definition.spec, definition.marking])) return reworded;
  protectRestricted(state, circumstances.restrictions);
  const remarked = state.accessSetBy === null ? markingOf(definition) : {};
  return askAgain({ ...reworded, ...remarked, accessChecked: false, readClaimed: false }, circumstances);
}

/** A person says whether an operation that they register reads or writes. */
export function stateAccess<State extends OperationState>(
  state: State,
  access: Access | undefined,
  circumstances: Circumstances,
): State {
  if (access === undefined || access === state.access) return state;
  if (!circumstances.byAdmin && (access === 'read' || state.accessSource === 'admin')) {
    throw new PermitryError(
      'forbidden',
      `Only an admin, in person, can state that ${state.definition.name} is a ${access}. Leave access out, and ask an admin to set it.`,
    );
  }
  const stated: State = {
    ...state,
    access,
    accessSource: state.accessSource === 'admin' ? 'admin' : 'stated',
    accessSetBy: circumstances.who,
    accessSetAt: circumstances.now,
    accessChecked: true,
    readClaimed: false,
    consentNeedsAdmin: state.consentNeedsAdmin || (access === 'write' && circumstances.revocationStands),
  };
  return withAutomaticConsent(heldIfTwin(stated, circumstances.restrictions), circumstances);
}
