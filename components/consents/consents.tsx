'use client';

import { ShieldCheck } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { useLivePages } from '@/components/bridge';
import { consentNote, GiveConsent, RevokeConsent } from '@/components/tools/consent';
import { ToolBadges } from '@/components/tools/tool-badges';
import { Card, EmptyState, ErrorNotice, PageLink, Segmented, ShowMore, SkeletonRows } from '@/components/ui';

const VIEWS = [
  { value: 'pending', label: 'Pending', empty: 'No write is waiting' },
  { value: 'granted', label: 'Given', empty: 'No enabled write has consent' },
  { value: 'revoked', label: 'Revoked', empty: 'Nothing is revoked' },
] as const;

const VIEW = parseAsStringLiteral(VIEWS.map(({ value }) => value)).withDefault('pending');

export function Consents() {
  const [consent, setConsent] = useQueryState('show', VIEW);
  const pages = useLivePages('listConsents', { consent });
  const { items, error, isPending } = pages;
  return (
    <>
      <Segmented
        label="Which consents"
        value={consent}
        onChange={(next) => void setConsent(next)}
        options={VIEWS}
      />
      <ErrorNotice error={error} />
      {isPending && <SkeletonRows />}
      {!isPending && !error && items.length === 0 && (
        <EmptyState
          icon={<ShieldCheck />}
          manual="tools-and-access#consent"
          title={VIEWS.find(({ value }) => value === consent)!.empty}
        >
          A write waits for an admin when automatic consent is off, when a server turns a read into a write,
          or when what an admin approved has changed. So does anything that could stand in for what an admin
          restricted.
        </EmptyState>
      )}
      {items.length > 0 && (
        <Card flush>
          <ul aria-label="Consents" className="divide-y">
            {items.map(({ connection, ...tool }) => (
              <li
                key={tool.id}
                aria-label={tool.toolName}
                className="flex flex-wrap items-center gap-3 px-4 py-3 sm:px-5"
              >
                <div className="flex min-w-0 flex-1 basis-72 flex-col gap-1 wrap-anywhere">
                  <div className="flex flex-wrap items-center gap-2">
                    <PageLink
                      className="font-mono text-xs font-semibold hover:underline"
                      href={`/connections/${connection.slug}/tools?tool=${tool.id}`}
                    >
                      {tool.name}
                    </PageLink>
                    <ToolBadges tool={tool} slug={connection.slug} />
                  </div>
                  <p className="line-clamp-3">{tool.description}</p>
                  <p className="text-xs text-muted">
                    {connection.name} · {connection.address} · {consentNote(tool)}
                  </p>
                </div>
                <GiveConsent tool={tool} />
                <RevokeConsent tool={tool} />
              </li>
            ))}
          </ul>
        </Card>
      )}
      <ShowMore pages={pages} />
    </>
  );
}
