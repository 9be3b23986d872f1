'use client';

import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useMemo, useState } from 'react';
import { useLive, usePerson } from '@/components/bridge';
import { Checkbox } from '@/components/ui';
import { BulkActions } from './bulk-actions';
import { ROW_GRID, ToolRow } from './tool-row';
import type { SheetView } from './tool-sheet';
import type { Tool } from './use-tools';

const USUAL_ROW_PX = 76;

interface ToolListProps {
  slug: string;
  tools: Tool[];
  onOpen: (id: string, view: SheetView) => void;
}

/** Draws only the rows near the window, so that thousands of tools stay quick. */
export function ToolList({ slug, tools, onOpen }: ToolListProps) {
  const [list, setList] = useState<HTMLUListElement | null>(null);
  const [ticked, setTicked] = useState(new Set<string>());
  const { data } = useLive('listSuggestions', { slug });
  const suggestions = useMemo(() => new Map(data?.items.map((item) => [item.id, item.suggestions])), [data]);
  // A bulk action never reaches a tool that the search or the filter hides.
  const selected = tools.filter(({ id }) => ticked.has(id));
  const person = usePerson();

  // oxlint-disable-next-line react/incompatible-library -- nothing that it returns is memoised
  const rows = useWindowVirtualizer({
    count: tools.length,
    estimateSize: () => USUAL_ROW_PX,
    getItemKey: useCallback((index: number) => tools[index]!.id, [tools]),
    overscan: 14,
    scrollMargin: list?.offsetTop ?? 0,
  });

  const onSelect = useCallback((id: string, on: boolean) => {
    setTicked((before) => new Set(on ? [...before, id] : [...before].filter((other) => other !== id)));
  }, []);

  return (
    <div className="overflow-clip rounded-xl border bg-surface shadow-card">
      <div
        className={`${ROW_GRID} top-0 z-10 min-h-11 items-center! border-b bg-canvas py-1.5 text-xs font-medium text-muted lg:sticky`}
      >
        <Checkbox
          aria-label={`Select all ${tools.length}`}
          disabledReason={person.needs('operator')}
          checked={selected.length === tools.length}
          indeterminate={selected.length > 0 && selected.length < tools.length}
          onCheckedChange={(on) => setTicked(new Set(on ? tools.map(({ id }) => id) : []))}
        />
        {selected.length > 0 ? (
          <BulkActions slug={slug} tools={selected} />
        ) : (
          <>
            <span>Tool</span>
            <span className="max-md:hidden">Access</span>
            <span className="max-md:hidden">Exposure</span>
          </>
        )}
      </div>
      <ul
        ref={setList}
        aria-label="Tools"
        className="relative -mb-px"
        style={{ height: rows.getTotalSize() }}
      >
        {rows.getVirtualItems().map(({ index, key, start }) => {
          const tool = tools[index]!;
          return (
            <li
              key={key}
              ref={rows.measureElement}
              data-index={index}
              aria-label={tool.name}
              aria-posinset={index + 1}
              aria-setsize={tools.length}
              className="absolute inset-x-0 border-b"
              style={{ top: start - rows.options.scrollMargin }}
            >
              <ToolRow
                slug={slug}
                tool={tool}
                suggestions={suggestions.get(tool.id)}
                selected={ticked.has(tool.id)}
                onSelect={onSelect}
                onOpen={onOpen}
              />
            </li>
          );
        })}
      </ul>
    </div>
  );
}
