'use client';

import { useState } from 'react';
import type { Data } from '@/components/bridge';
import { AccessBadge, Badge, Card, counted, SearchInput } from '@/components/ui';

const MOST_SHOWN = 100;
const SEARCH_FROM = 15;

export function WhatItCanDo({
  preview,
  whenEmpty,
}: {
  preview: Data<'checkConnection'>;
  whenEmpty?: string | undefined;
}) {
  const [search, setSearch] = useState('');
  const { operations, setAside } = preview;
  const wanted = search.trim().toLowerCase();
  const matching = operations.filter(({ name, description }) =>
    `${name} ${description}`.toLowerCase().includes(wanted),
  );
  const count = counted(operations.length, 'tool');

  return (
    <Card
      flush
      title="What it can do"
      description={
        <span role="status">
          {operations.length > 0
            ? `It answered, and has ${count}. New tools arrive switched off.`
            : (whenEmpty ?? 'It answered. You add its operations on the Tools tab.')}
        </span>
      }
      actions={
        operations.length >= SEARCH_FROM && (
          <SearchInput
            label="Search the tools"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        )
      }
    >
      {operations.length + setAside.length > 0 && (
        <ul
          tabIndex={0}
          aria-label="Tools"
          className="max-h-80 divide-y overflow-y-auto -outline-offset-2 *:px-4 *:py-2 sm:*:px-5"
        >
          {matching.slice(0, MOST_SHOWN).map(({ name, description, access }) => (
            <li key={name} className="flex items-center justify-between gap-4">
              <div className="min-w-0">
                <p className="truncate font-mono text-xs font-medium">{name}</p>
                <p className="truncate text-xs text-muted">{description || 'No description'}</p>
              </div>
              <AccessBadge access={access} />
            </li>
          ))}
          {matching.length > MOST_SHOWN && (
            <li className="text-muted">{matching.length - MOST_SHOWN} more. Search to find one.</li>
          )}
          {wanted && matching.length === 0 && <li className="text-muted">No tool matches.</li>}
          {setAside.slice(0, MOST_SHOWN).map(({ name, reason }, index) => (
            <li key={index} className="flex items-center justify-between gap-4">
              <div className="min-w-0">
                <p className="truncate font-mono text-xs font-medium">{name}</p>
                <p className="text-xs text-muted wrap-anywhere">{reason}</p>
              </div>
              <Badge tone="danger">Left out</Badge>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
