'use client';

import { CircleCheck, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Data, useChange, useLive, usePerson } from '@/components/bridge';
import { ControlsOnCall } from '@/components/controls/controls-on-call';
import { Badge, Button, ButtonLink, Code, ErrorNotice, SkeletonRows } from '@/components/ui';
import { type Check, CHECK_NAMES, type CheckFailure, type FailureReason } from '@/lib/rules/five-checks';

const PASSES: Record<Check, string> = {
  connection: 'It passed its test and is enabled.',
  lifecycle: 'The operation is enabled.',
  consent: 'Granted, or not required.',
  exposure: 'It is described and available to agents.',
  assignment: 'It is in the active version.',
};

interface Subject {
  /** The agent's. */
  slug: string;
  operationId: string;
}

function Fix({
  slug,
  operationId: id,
  explained,
  failure,
}: Subject & { explained: Data<'explainChecks'>; failure: CheckFailure }) {
  const connection = useChange('updateConnection');
  const operation = useChange('updateOperation');
  const draft = useChange('editDraft');
  const version = useChange('saveVersion');
  const disabledReason = usePerson().needs(failure.fixedBy);
  const pending = [connection, operation, draft, version].some((change) => change.pending);
  const connectionPage = `/connections/${explained.connection.slug}`;

  const button = (label: string, fix: () => void) => (
    <Button size="sm" loading={pending} disabledReason={disabledReason} onClick={fix}>
      {label}
    </Button>
  );
  const link = (label: string, href: string) => (
    <ButtonLink size="sm" href={href}>
      {label}
    </ButtonLink>
  );
  const consent = () => operation.start({ id, consent: 'granted' });
  const fixes: Record<FailureReason, ReactNode> = {
    connection_untested: link('Finish setting it up', connectionPage),
    connection_disabled: button('Switch the connection on', () =>
      connection.start({ slug: explained.connection.slug, enabled: true }),
    ),
    withdrawn: link('Go to Discover tools', connectionPage),
    disabled: button('Enable it', () => operation.start({ id, enabled: true })),
    consent_revoked: button('Lift the revocation', consent),
    consent_pending: button('Give consent', consent),
    consent_held: button('Give consent', consent),
    not_for_agents: button('Make it available to agents', () =>
      operation.start({ id, availableToAgents: true }),
    ),
    not_for_functions: button('Make it available to functions', () =>
      operation.start({ id, availableToFunctions: true }),
    ),
    undescribed: link('Write the descriptions', `${connectionPage}/tools?tool=${id}&view=descriptions`),
    unassigned: explained.inDraft
      ? button('Save the draft and activate it', () => version.start({ slug, activate: true }))
      : button('Add it to the draft', () => draft.start({ slug, add: [id] })),
  };
  return fixes[failure.reason];
}

/** For a call that was refused: the button that fixes what stops it now, or word that nothing does. */
export function FixRefusal({ refusedBy, ...subject }: Subject & { refusedBy: Check }) {
  const { data: explained } = useLive('explainChecks', subject);
  if (!explained) return null;
  const failures = explained.checks.flatMap(({ failure }) => failure ?? []);
  const failure = failures.find(({ check }) => check === refusedBy) ?? failures[0];
  if (!failure)
    return (
      <Badge dot tone="ok" className="self-center">
        Passes the checks now
      </Badge>
    );
  return <Fix {...subject} explained={explained} failure={failure} />;
}

/** The five results for an agent and an operation, each with the button that fixes it. */
export function FiveChecks(subject: Subject) {
  const { data: explained, error } = useLive('explainChecks', subject);
  if (!explained) return error ? <ErrorNotice error={error} /> : <SkeletonRows />;
  return (
    <>
      <p className="text-muted">
        <Code className="text-ink">{explained.toolName}</Code> on {explained.connection.name}
      </p>
      <ControlsOnCall slug={subject.slug} explained={explained} />
      <ol aria-label="The five checks" className="divide-y rounded-xl border">
        {explained.checks.map(({ check, failure }) => (
          <li key={check} className="flex gap-3 px-4 py-3">
            {failure ? (
              <CircleX className="mt-0.5 text-danger" />
            ) : (
              <CircleCheck className="mt-0.5 text-ok" />
            )}
            <div className="flex min-w-0 flex-col items-start gap-0.5">
              <p className="font-medium">
                {CHECK_NAMES[check]} <span className="sr-only">{failure ? 'fails' : 'passes'}</span>
              </p>
              <p className="text-muted first-letter:uppercase">{failure?.explanation ?? PASSES[check]}</p>
              {failure && (
                <div className="mt-1.5">
                  <Fix {...subject} explained={explained} failure={failure} />
                </div>
              )}
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}
