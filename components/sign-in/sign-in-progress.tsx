'use client';

import { Button, Notice } from '@/components/ui';
import { SetupFailure } from '@/components/wizard/setup-failure';
import type { SignIn } from './use-sign-in';

/** What is happening to a sign-in that is under way, or what became of it. */
export function SignInProgress({ signIn }: { signIn: SignIn }) {
  const { status, problem, blocked, authorizationUrl } = signIn;
  if (status === 'waiting' && authorizationUrl) {
    const returnsTo = URL.parse(signIn.redirectUri ?? '')?.origin;
    const link = (
      <a className="link" href={authorizationUrl} target="_blank" rel="noreferrer">
        Open the sign-in page
      </a>
    );
    return (
      <Notice
        tone={blocked ? 'warn' : 'accent'}
        title={blocked ? 'Your browser blocked the sign-in window' : 'Waiting for you to sign in'}
        action={
          <Button size="sm" onClick={() => signIn.cancel()}>
            Cancel
          </Button>
        }
      >
        {blocked ? (
          <>{link} in a new tab, or allow pop-ups for this site.</>
        ) : (
          <>Finish in the window that opened. Closed it? {link}.</>
        )}
        {returnsTo !== window.location.origin && (
          <p className="mt-1">
            The provider will send you back to {returnsTo}. If you cannot open that address, set PERMITRY_URL
            to {window.location.origin}.
          </p>
        )}
      </Notice>
    );
  }
  if (status === 'timed_out')
    return (
      <Notice tone="warn" title="The sign-in timed out">
        {problem}
      </Notice>
    );
  if (status === 'failed')
    return (
      <Notice tone="danger" title="The sign-in did not work">
        {problem} Nothing was lost.
      </Notice>
    );
  if (status === 'needs_client')
    return (
      <Notice tone="warn" title="This provider needs a client ID">
        {problem}
      </Notice>
    );
  return (
    <SetupFailure
      error={signIn.error}
      onRetry={() => signIn.start()}
      causes={{ private_address: 'The sign-in goes through a private address' }}
    />
  );
}
