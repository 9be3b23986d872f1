'use client';

import { type Item, useChange, usePerson } from '@/components/bridge';
import { AccessControl } from '@/components/tools/access-control';
import { consentNote, GiveConsent, RevokeConsent } from '@/components/tools/consent';
import { ToolBadges } from '@/components/tools/tool-badges';
import { Button, Card, counted, PageLink } from '@/components/ui';

type Consent = Item<'listConsents'>;

/** One connection's writes. Access is here too, since a tool often waits only because nothing says that it reads. */
export function ConnectionConsents({ tools }: { tools: Consent[] }) {
  const { slug, name, address } = tools[0]!.connection;
  const pending = tools.filter(({ consent }) => consent === 'pending');
  const person = usePerson();
  const mark = useChange('updateOperation', {
    success: (tool, { access }) => (access ? `${tool.name} is marked as a ${access}` : 'Access looked at'),
  });
  const giveAll = useChange('updateOperations', {
    success: ({ updated }) => `Consent given for ${counted(updated, 'tool')}`,
  });
  const giveToAllShown = () =>
    giveAll.start({
      slug,
      ids: pending.map(({ id }) => id),
      consent: 'granted',
      revisions: Object.fromEntries(pending.map(({ id, revision }) => [id, revision])),
    });

  return (
    <Card
      flush
      title={name}
      description={<span className="wrap-anywhere">{address}</span>}
      actions={
        pending.length > 1 && (
          <Button
            size="sm"
            loading={giveAll.pending}
            disabledReason={person.needs('admin')}
            onClick={giveToAllShown}
          >
            Give consent to these {pending.length}
          </Button>
        )
      }
    >
      <ul aria-label={`Consents on ${name}`} className="divide-y">
        {tools.map((tool) => (
          <li
            key={tool.id}
            aria-label={tool.toolName}
            className="flex flex-wrap items-start gap-3 px-4 py-3 sm:px-5"
          >
            <div className="flex min-w-0 flex-1 basis-72 flex-col gap-1 wrap-anywhere">
              <div className="flex flex-wrap items-center gap-2">
                <PageLink
                  className="font-mono text-xs font-semibold hover:underline"
                  href={`/connections/${slug}/tools?tool=${tool.id}`}
                >
                  {tool.name}
                </PageLink>
                <ToolBadges tool={tool} slug={slug} />
              </div>
              <p className="line-clamp-3">{tool.description}</p>
              <p className="text-xs text-muted">{consentNote(tool)}</p>
            </div>
            <div className="flex w-60 items-start gap-2">
              <span aria-hidden className="text-xs/7 text-muted">
                Access
              </span>
              <AccessControl tool={tool} update={(patch) => mark.start({ id: tool.id, ...patch })} />
            </div>
            <div className="flex gap-2">
              <GiveConsent tool={tool} />
              <RevokeConsent tool={tool} />
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
