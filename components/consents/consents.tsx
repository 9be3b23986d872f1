'use client';

import { ShieldCheck } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { useLivePages } from '@/components/bridge';
import { EmptyState, ErrorNotice, Segmented, ShowMore, SkeletonRows } from '@/components/ui';
import { groupBy } from '@/lib/rules/group-by';
import { ConnectionConsents } from './connection-consents';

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
      {[...groupBy(items, ({ connection }) => connection.slug)].map(([slug, tools]) => (
        <ConnectionConsents key={slug} tools={tools} />
      ))}
      <ShowMore pages={pages} />
    </>
  );
}
