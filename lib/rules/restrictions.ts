import { markingOf } from './access-ladder';
import { PermitryError } from './errors';
import type { OperationDefinition } from './operation-definition';
import type { OperationState } from './operation-state';

/** An operation that an admin restricted. Another one that did the same would be a way round that. */
export interface Restriction {
  name: string;
  toolName: string;
  /** On another connection to the same system. */
  elsewhere: boolean;
  /** Whether a read could stand in for it. A write always could. */
  coversReads: boolean;
  /** Narrowing binds agents, and not a person who runs the operation. */
  bindsPeople: boolean;
  /** Whether an operation on the connection at hand reaches the same route, table or prompt. */
  isReachedBy(definition: OperationDefinition): boolean;
}

type Decided = Pick<OperationState, 'access' | 'accessSource' | 'consent' | 'consentBy'>;

/** An admin revoked its consent, or set a write's to pending. */
export function consentWithheld({ access, consent, consentBy }: Decided): boolean {
  return consent === 'revoked' || (consent === 'pending' && consentBy !== null && access === 'write');
}

export const markedWriteByAdmin = ({ access, accessSource }: Decided) =>
  accessSource === 'admin' && access === 'write';

export function restrictionOf(
  operation: Decided & Pick<OperationState, 'definition'> & { name: string; toolName: string },
  { controlled, narrowed, elsewhere }: { controlled: boolean; narrowed: boolean; elsewhere: boolean },
): Omit<Restriction, 'isReachedBy'> | undefined {
  const { name, toolName, access } = operation;
  const unmarked = markingOf(operation.definition);
  // Marking a write as a write restricts nothing, unless a model could have called it a read.
  const overruled =
    markedWriteByAdmin(operation) && (unmarked.access === 'read' || unmarked.accessSource === 'none');
  const bindsPeople = controlled || overruled || consentWithheld(operation);
  if (!bindsPeople && !narrowed) return undefined;
  return { name, toolName, elsewhere, bindsPeople, coversReads: [access, unmarked.access].includes('read') };
}

/** The same tool, restricted on another connection. */
export const restrictedNamesake = ({ definition }: OperationState, restrictions: Restriction[]) =>
  restrictions.find(({ elsewhere, name }) => elsewhere && name === definition.name);

/** A restricted operation that this one could stand in for. A system's own tools go by name alone. */
function restrictedTwin(state: OperationState, restrictions: Restriction[]): Restriction | undefined {
  const namesake = restrictedNamesake(state, restrictions);
  if (namesake || state.source === 'discovered') return namesake;
  return restrictions.find(
    (each) => (each.coversReads || state.access === 'write') && each.isReachedBy(state.definition),
  );
}

export const isRestricted = ({ definition }: OperationState, restrictions: Restriction[]) =>
  restrictions.some(({ elsewhere, name }) => !elsewhere && name === definition.name);

/** Pointing a restricted operation elsewhere would leave what it did free to be registered again. */
export function protectRestricted(state: OperationState, restrictions: Restriction[]): void {
  if (!isRestricted(state, restrictions)) return;
  throw new PermitryError(
    'forbidden',
    `An admin restricted ${state.definition.name}, so only an admin can change what it does.`,
  );
}

/** Holds an operation, even a read, until an admin consents. A revocation stands. */
export function heldAsTwinOf<State extends OperationState>(
  state: State,
  twin: Restriction | undefined,
): State {
  if (!twin || state.consent === 'revoked') return state;
  const given = state.consent === 'granted' && { consentBy: null, consentAt: null };
  return { ...state, ...given, consent: 'pending', consentNeedsAdmin: true, twinOf: twin.toolName };
}

/** For an operation that is new, or does something new. */
export const heldIfTwin = <State extends OperationState>(state: State, restrictions: Restriction[]) =>
  heldAsTwinOf(state, restrictedTwin(state, restrictions));
