'use client';

import { ChevronDown } from 'lucide-react';
import { toast } from 'sonner';
import { type InputOf, useChange, usePerson } from '@/components/bridge';
import { Button, counted, Menu, MenuItem } from '@/components/ui';
import { needsAdmin } from '@/lib/rules/operation-settings';

type Patch = Omit<InputOf<'updateOperations'>, 'slug' | 'ids'>;

const MORE: [label: string, patch: Patch][] = [
  ['Make available to agents', { availableToAgents: true }],
  ['Make unavailable to agents', { availableToAgents: false }],
  ['Make available to functions', { availableToFunctions: true }],
  ['Make unavailable to functions', { availableToFunctions: false }],
  ['Access looks right', { accessChecked: true }],
  ['Mark as Read', { access: 'read' }],
  ['Mark as Write', { access: 'write' }],
  ['Give consent', { consent: 'granted' }],
];

export function BulkActions({ slug, tools }: { slug: string; tools: { id: string; revision: string }[] }) {
  const ids = tools.map(({ id }) => id);
  const person = usePerson();
  const change = useChange('updateOperations', {
    onSuccess({ updated, skipped }) {
      const done = `${counted(updated, 'tool')} updated`;
      if (skipped[0]) toast.warning(`${done}, ${skipped.length} skipped. ${skipped[0].reason}`);
      else toast.success(done);
    },
  });
  const revisions = Object.fromEntries(tools.map(({ id, revision }) => [id, revision]));
  const apply = (patch: Patch) =>
    change.start({ slug, ids, ...patch, ...(needsAdmin(patch) && { revisions }) });
  return (
    <div
      role="group"
      aria-label="Selected tools"
      className="col-start-2 -col-end-1 flex flex-wrap items-center gap-2"
    >
      <span className="font-medium text-ink">{ids.length} selected</span>
      <Button
        size="sm"
        loading={change.input?.enabled === true && !change.input.availableToAgents}
        onClick={() => apply({ enabled: true })}
      >
        Enable
      </Button>
      <Button
        size="sm"
        loading={change.input?.enabled === true && change.input.availableToAgents}
        onClick={() => apply({ enabled: true, availableToAgents: true })}
      >
        Enable for agents
      </Button>
      <Button size="sm" loading={change.input?.enabled === false} onClick={() => apply({ enabled: false })}>
        Switch off
      </Button>
      <Menu
        align="start"
        trigger={
          <Button size="sm">
            More <ChevronDown />
          </Button>
        }
      >
        {MORE.map(([label, patch]) => (
          <MenuItem
            key={label}
            disabledReason={needsAdmin(patch) && person.needs('admin')}
            onSelect={() => apply(patch)}
          >
            {label}
          </MenuItem>
        ))}
      </Menu>
    </div>
  );
}
