'use client';

import { useDeferredValue, useState } from 'react';
import type { Data } from '@/components/bridge';
import { Badge, Button, Checkbox, SearchInput, Select } from '@/components/ui';

type Offered = Data<'previewImport'>['operations'][number];

const PAGE = 200;

interface OperationPickerProps {
  operations: Offered[];
  picked: ReadonlySet<string>;
  onPick: (picked: ReadonlySet<string>) => void;
}

export function OperationPicker({ operations, picked, onPick }: OperationPickerProps) {
  const [search, setSearch] = useState('');
  const [group, setGroup] = useState('');
  const [shown, setShown] = useState(PAGE);
  const words = useDeferredValue(search).toLowerCase().split(/\s+/);
  const groups = [...new Set(operations.map((operation) => operation.group))].filter(Boolean).toSorted();
  const matching = operations.filter((operation) => {
    const text = `${operation.method} ${operation.path} ${operation.name} ${operation.summary}`.toLowerCase();
    return (group === '' || operation.group === group) && words.every((word) => text.includes(word));
  });
  const free = matching.filter(({ status }) => status === 'new').map(({ name }) => name);
  const freePicked = free.filter((name) => picked.has(name)).length;

  function pick(names: string[], on: boolean) {
    const next = new Set(picked);
    for (const name of names) next[on ? 'add' : 'delete'](name);
    onPick(next);
  }

  return (
    <div className="flex flex-col gap-3">
      <div className="flex flex-wrap gap-2">
        <SearchInput
          label="Search operations"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        {groups.length > 1 && (
          <Select
            aria-label="Group"
            className="w-48"
            value={group}
            onChange={(event) => setGroup(event.target.value)}
          >
            <option value="">All groups</option>
            {groups.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        )}
      </div>
      <div className="overflow-hidden rounded-lg border">
        <div className="flex justify-between gap-3 border-b bg-canvas px-3 py-2">
          <Checkbox
            label={`Pick all ${free.length} new`}
            disabledReason={free.length === 0 && 'All of these are already added.'}
            checked={free.length > 0 && freePicked === free.length}
            indeterminate={freePicked > 0 && freePicked < free.length}
            onCheckedChange={(on) => pick(free, on)}
          />
          <span className="text-muted tabular-nums">{picked.size} picked</span>
        </div>
        <ul
          aria-label="Operations in the description"
          tabIndex={0}
          className="max-h-[38dvh] divide-y overflow-y-auto"
        >
          {matching.slice(0, shown).map((operation) => (
            <Row
              key={operation.name}
              operation={operation}
              picked={picked.has(operation.name)}
              onPick={(on) => pick([operation.name], on)}
            />
          ))}
          {matching.length === 0 && (
            <li className="px-3 py-6 text-center text-muted">No operation matches.</li>
          )}
          {matching.length > shown && (
            <li className="p-2 text-center">
              <Button size="sm" variant="ghost" onClick={() => setShown(shown + PAGE)}>
                Show more of the other {matching.length - shown}
              </Button>
            </li>
          )}
        </ul>
      </div>
    </div>
  );
}

function Row({
  operation,
  picked,
  onPick,
}: {
  operation: Offered;
  picked: boolean;
  onPick: (on: boolean) => void;
}) {
  const { name, method, path, summary, status, access } = operation;
  const isNew = status === 'new';
  return (
    <li>
      <label className="flex items-center gap-3 px-3 py-2 hover:bg-canvas">
        <Checkbox
          aria-label={name}
          disabledReason={!isNew && 'It is already added.'}
          checked={picked || !isNew}
          onCheckedChange={onPick}
        />
        <span className="min-w-0 flex-1">
          <span className="block font-mono text-xs wrap-anywhere">
            <span className={access === 'read' ? 'text-ok' : 'text-warn'}>{method}</span> {path}
          </span>
          <span className="block truncate text-xs text-muted">{summary ? `${name} · ${summary}` : name}</span>
        </span>
        {!isNew && (
          <Badge tone={status === 'changed' ? 'warn' : 'neutral'}>
            {status === 'changed' ? 'Changed' : 'Imported'}
          </Badge>
        )}
      </label>
    </li>
  );
}
