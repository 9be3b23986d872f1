'use client';

import { intlFormat } from 'date-fns';
import { useId } from 'react';
import { usePerson } from '@/components/bridge';
import { Select } from '@/components/ui';
import { accessNote } from '@/lib/rules/access-ladder';
import type { Access } from '@/lib/rules/operation-definition';
import type { Tool, ToolPatch } from './use-tools';

export const dayOf = (at: string | null) =>
  at ? intlFormat(at, { dateStyle: 'medium' }, { locale: 'en-GB' }) : '';

export function AccessControl({ tool, update }: { tool: Tool; update: (patch: ToolPatch) => void }) {
  const person = usePerson();
  const noteId = useId();
  const choose = (access: Access) => update({ access, revision: tool.revision });
  return (
    <div className="flex min-w-0 flex-col items-start gap-1 text-xs">
      <div className="flex items-center gap-2">
        <Select
          compact
          className="w-20"
          aria-label={`Access for ${tool.name}`}
          aria-describedby={noteId}
          disabledReason={person.needs('admin')}
          value={tool.access}
          onChange={(event) => choose(event.target.value as Access)}
        >
          <option value="read">Read</option>
          <option value="write">Write</option>
        </Select>
        {tool.enabled && !tool.accessChecked && person.can('operator') && (
          <button type="button" className="link" onClick={() => update({ accessChecked: true })}>
            Looks right
          </button>
        )}
      </div>
      <p id={noteId} className="wrap-anywhere text-muted">
        {accessNote(tool.accessSource, tool.accessSetBy, dayOf(tool.accessSetAt))}
      </p>
      {tool.readClaimed && <p className="text-warn">The server now calls it a read. An admin decides.</p>}
      {tool.readClaimed && person.can('admin') && (
        <button type="button" className="link" onClick={() => choose('write')}>
          Keep it a write
        </button>
      )}
    </div>
  );
}
