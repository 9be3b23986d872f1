import { type Marking, markingOf } from './access-ladder';
import type { Consent, Described, OperationDefinition } from './operation-definition';
import { heldIfTwin, type Restriction } from './restrictions';

export type OperationSource = 'discovered' | 'imported' | 'registered';
export type OperationNotice = 'added' | 'updated' | 'withdrawn' | 'returned';

/** Everything about an operation that people and servers can change. The rules map one state to the next. */
export interface OperationState extends Described, Marking {
  source: OperationSource;
  proposedDefinition: OperationDefinition | null;
  replacedDefinition: OperationDefinition | null;
  notice: OperationNotice | null;
  enabled: boolean;
  withdrawn: boolean;
  /** Set when a person chose the marking: an admin with the Access select, or whoever stated it. */
  accessSetBy: string | null;
  accessSetAt: Date | null;
  accessChecked: boolean;
  readClaimed: boolean;
  consent: Consent;
  /** The admin who gave, revoked or withheld it. Null when the organisation gave it automatically. */
  consentBy: string | null;
  consentAt: Date | null;
  consentNeedsAdmin: boolean;
  /** The tool name of a restricted operation that this one could stand in for, until an admin decides on it. */
  twinOf: string | null;
  /** How often an edit or a move to another origin has voided what an admin saw. */
  timesAskedAgain: number;
  availableToAgents: boolean;
  availableToFunctions: boolean;
  testedAt: Date | null;
}

/** What the rules need to know beyond the operation itself. */
export interface Circumstances {
  who: string;
  /** An admin in person. A model that acts with an admin's role is not one. */
  byAdmin: boolean;
  now: Date;
  automaticConsent: boolean;
  /** Whether any operation on the connection has its consent revoked. */
  revocationStands: boolean;
  /** What admins restricted on the same system. None of it holds back an admin. */
  restrictions: Restriction[];
}

export function newOperationState(
  definition: OperationDefinition,
  source: OperationSource,
  { revocationStands, restrictions }: Circumstances,
): OperationState {
  const marking = markingOf(definition);
  const state: OperationState = {
    source,
    definition,
    proposedDefinition: null,
    replacedDefinition: null,
    notice: null,
    writtenDescription: null,
    writtenParameters: {},
    enabled: false,
    withdrawn: false,
    ...marking,
    accessSetBy: null,
    accessSetAt: null,
    accessChecked: false,
    readClaimed: false,
    consent: 'pending',
    consentBy: null,
    consentAt: null,
    consentNeedsAdmin: revocationStands && marking.access === 'write',
    twinOf: null,
    timesAskedAgain: 0,
    availableToAgents: false,
    availableToFunctions: false,
    testedAt: null,
  };
  return heldIfTwin(state, restrictions);
}

/** Drops a person's marking, so that the lower rungs decide. */
export function withoutChosenAccess<State extends OperationState>(state: State): State {
  // A pinned read must not come back once the server has called it a write.
  const latest = markingOf(state.proposedDefinition ?? state.definition);
  const pinned = markingOf(state.definition);
  const marking = latest.access === 'write' ? latest : pinned;
  return { ...state, ...marking, accessSetBy: null, accessSetAt: null, accessChecked: false };
}
