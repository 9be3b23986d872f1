'use client';

import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useChange } from '@/components/bridge';
import type { ConnectionTypeUi, SavedConnection } from '@/components/connection-types/contract';
import { connectionType } from '@/components/connection-types/registry';
import { SignInStep } from '@/components/sign-in/sign-in-step';
import { useSignIn } from '@/components/sign-in/use-sign-in';
import { Actions, Button, Card, Checkbox, CodeBlock, Form, Notice } from '@/components/ui';
import type { JsonObject } from '@/lib/rules/json';
import { carriedFor, forgetCarriedText } from './carry-over';
import { AddIt, type Naming, ReplaceIt } from './save-step';
import { SetupFailure } from './setup-failure';
import { WhatItCanDo } from './what-it-can-do';

interface WizardProps {
  saved?: SavedConnection;
  /** What the Connection Builder filled in. */
  proposed?: Naming & { setup: JsonObject };
  /** In place of going to the new connection. */
  onAdded?: (slug: string) => void;
}

/** A type's form, its check, and Add it. With `saved`, it is Set this up again. */
export function Wizard({ type, ...props }: WizardProps & { type: string }) {
  const ui = connectionType(type);
  return ui && <Steps key={type} ui={ui} {...props} />;
}

const originOf = ({ url }: JsonObject) => (typeof url === 'string' ? URL.parse(url)?.origin : undefined);

const holdsCredential = ({ url, headers }: JsonObject) =>
  Object.keys(headers ?? {}).length > 0 || (typeof url === 'string' && /[?@]/.test(url));

function Steps({ ui, saved, proposed, onAdded }: WizardProps & { ui: ConnectionTypeUi }) {
  const [carried] = useState(() => carriedFor(ui.type));
  const [setup, setSetup] = useState(() => ({ ...ui.initialSetup(saved), ...(proposed ?? carried)?.setup }));
  const [keepsCredential, setKeepsCredential] = useState(false);
  const [suggestedName, suggestName] = useState('');
  const [naming, setNaming] = useState<Partial<Naming>>(proposed ?? {});
  useEffect(forgetCarriedText, []);

  const check = useChange('checkConnection', { inline: true, refresh: false });
  const start = useChange('startSignIn', { inline: true, refresh: false });
  const signIn = useSignIn((choices) => {
    check.reset();
    return start.run({ ...setup, ...choices, type: ui.type });
  });
  const signInUse = keepsCredential ? undefined : ui.signIn?.(setup);
  const signedIn = signInUse !== undefined && signIn.status === 'active';
  const needsClient = signInUse !== undefined && signIn.status === 'needs_client';

  const request = { ...setup, type: ui.type, ...(signedIn && { signIn: signIn.id }) };
  const runCheck = () =>
    check.start({
      ...request,
      replaces: saved?.slug,
      ...(keepsCredential && { keepCredentialOf: saved?.slug }),
    });
  const onSignedIn = useEffectEvent(runCheck);
  useEffect(() => {
    if (signedIn) onSignedIn();
  }, [signedIn]);

  const challenge = check.error?.challenge;
  const lacksCredential =
    signInUse === 'offered' && !signedIn && check.error?.upstreamStatus === 401 && !holdsCredential(setup);
  const serverOffersSignIn =
    signInUse === 'offered' && typeof challenge === 'string' && challenge.includes('resource_metadata');
  const signInButton = (
    <Button size="sm" onClick={() => signIn.start()}>
      Sign in to this server
    </Button>
  );
  const preview = check.data;
  const results = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (preview) results.current?.scrollIntoView({ block: 'nearest' });
  }, [preview]);

  function change(patch: JsonObject) {
    setSetup((before) =>
      Object.fromEntries(Object.entries({ ...before, ...patch }).filter(([, value]) => value !== undefined)),
    );
    // A check holds only for what was checked, and a sign-in only for its origin.
    check.reset();
    if ('url' in patch && originOf(patch) !== originOf(setup)) signIn.cancel();
  }

  return (
    <div className="flex max-w-3xl flex-col gap-5">
      {carried?.text && (
        <details className="text-muted">
          <summary className="cursor-pointer">What you typed in the builder</summary>
          <CodeBlock wrap code={carried.text} />
        </details>
      )}
      <Card>
        <Form onSubmit={runCheck}>
          {saved && (
            <Checkbox
              label="Keep the stored credential"
              hint="Only while the scheme, host and port stay the same, and any database, TLS mode or sheet. It is never sent anywhere else."
              checked={keepsCredential}
              onCheckedChange={(keep) => {
                setKeepsCredential(keep);
                check.reset();
              }}
            />
          )}
          <ui.SetupForm
            setup={setup}
            onChange={change}
            errors={{ ...signIn.error?.fields, ...check.fields }}
            suggestName={suggestName}
            carriedText={carried?.text}
            saved={saved}
            keepsCredential={keepsCredential}
          />
          {signInUse && (
            <SignInStep
              signIn={signIn}
              required={signInUse === 'required'}
              hasAddress={originOf(setup) !== undefined}
            />
          )}
          {lacksCredential ? (
            <Notice tone="warn" title="The server wants a credential" action={signInButton}>
              Sign in, or if your vendor gave you a key, add it above and check again.
            </Notice>
          ) : (
            <SetupFailure
              error={check.error}
              onRetry={runCheck}
              action={serverOffersSignIn && signInButton}
            />
          )}
          <Actions>
            <Button
              type="submit"
              variant={preview || needsClient ? 'secondary' : 'primary'}
              loading={check.pending}
              disabledReason={signInUse === 'required' && !signedIn && 'Sign in first'}
            >
              {ui.checkLabel ?? 'Check this address'}
            </Button>
          </Actions>
        </Form>
      </Card>
      <div ref={results} className="flex scroll-m-8 flex-col gap-5 empty:hidden">
        {preview?.warning && (
          <Notice tone="warn" title="The credential is not proven">
            {preview.warning}
          </Notice>
        )}
        {preview && <WhatItCanDo preview={preview} whenEmpty={ui.whenEmpty} />}
        {saved && preview && (
          <ReplaceIt
            request={request}
            saved={saved}
            keepCredential={keepsCredential}
            address={preview.address}
          />
        )}
        {!saved && (preview || needsClient) && (
          <AddIt
            request={preview ? request : { ...request, signIn: signIn.id }}
            naming={{
              name: naming.name ?? (suggestedName || (preview?.systemName ?? '')).slice(0, 100),
              description: naming.description ?? '',
            }}
            onNaming={(patch) => setNaming({ ...naming, ...patch })}
            needsSignIn={!preview}
            onAdded={onAdded}
          />
        )}
      </div>
    </div>
  );
}
