import type { Consent } from './operation-definition';
import { type Circumstances, type OperationState, withoutChosenAccess } from './operation-state';
import { heldIfTwin } from './restrictions';

type ConsentFacts = Pick<OperationState, 'access' | 'consent' | 'twinOf'>;

/** Consent as people see it: a read needs none, but a revocation or a hold blocks whatever the marking. */
export function shownConsent({ access, consent, twinOf }: ConsentFacts): Consent | 'not_required' {
  return access === 'read' && consent !== 'revoked' && !twinOf ? 'not_required' : consent;
}

export function withAutomaticConsent<State extends OperationState>(
  state: State,
  { automaticConsent, now }: Circumstances,
): State {
  const waiting = state.enabled && shownConsent(state) === 'pending';
  if (!waiting || !automaticConsent || state.consentNeedsAdmin) return state;
  return { ...state, consent: 'granted', consentBy: null, consentAt: now };
}

/** Makes consent pending. A revocation stands, and so does an earlier need for an admin. */
export function reopenConsent<State extends OperationState>(state: State, needsAdmin: boolean): State {
  if (state.consent === 'revoked') return state;
  return {
    ...state,
    ...(state.consent === 'granted' && { consentBy: null, consentAt: null }),
    consent: 'pending',
    consentNeedsAdmin: needsAdmin || state.consentNeedsAdmin,
  };
}

/**
 * For an operation that now does something else, or does it on another origin. An admin's Read marking or consent
 * covered only what the admin saw, so it is asked for again. A Write marking and a revocation stand.
 */
export function askAgain<State extends OperationState>(state: State, circumstances: Circumstances): State {
  const chosen = state.accessSetBy !== null;
  const chosenRead = chosen && state.access === 'read';
  const adminConsented = state.consent === 'granted' && state.consentBy !== null;
  const marked = chosenRead ? withoutChosenAccess(state) : state;
  const needsAdmin =
    adminConsented || (marked.access === 'write' && (chosenRead || circumstances.revocationStands));
  const asked = { ...marked, testedAt: null, timesAskedAgain: state.timesAskedAgain + 1 };
  return withAutomaticConsent(
    heldIfTwin(reopenConsent(asked, needsAdmin), circumstances.restrictions),
    circumstances,
  );
}
