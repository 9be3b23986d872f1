'use client';

import { Wrench } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { useCallback, useDeferredValue, useMemo, useState } from 'react';
import { type Data, usePerson } from '@/components/bridge';
import { connectionType } from '@/components/connection-types/registry';
import { RunAll } from '@/components/run/run-all';
import {
  Button,
  EmptyState,
  ErrorNotice,
  FilterBar,
  SearchInput,
  Select,
  SkeletonRows,
} from '@/components/ui';
import { FILTER_NAMES, type FilterName, FILTERS, searchTools } from './filters';
import { GiveToAgent } from './give-to-agent';
import { ToolList } from './tool-list';
import { SHEET_VIEWS, type SheetView, ToolSheet } from './tool-sheet';
import { useTools } from './use-tools';

const ADDRESS_STATE = {
  q: parseAsString.withDefault(''),
  show: parseAsStringLiteral(FILTER_NAMES).withDefault('all'),
  tool: parseAsString,
  view: parseAsStringLiteral(SHEET_VIEWS).withDefault('about'),
};

export function ToolsTab({ connection }: { connection: Data<'getConnection'> }) {
  const { slug } = connection;
  const { ToolsActions, OperationEditor } = connectionType(connection.type) ?? {};
  const [{ q, show, tool: openId, view }, setState] = useQueryStates(ADDRESS_STATE);
  const [editedId, setEditedId] = useState<string>();
  const { data, error } = useTools(slug);
  const person = usePerson();

  const search = useDeferredValue(q);
  const found = useMemo(() => searchTools(data?.items ?? [], search), [data, search]);
  const shown = useMemo(() => found.filter(FILTERS[show][1]), [found, show]);
  const readyIds =
    data?.items.filter((tool) => tool.enabled && tool.availableToAgents).map(({ id }) => id) ?? [];
  const opened = data?.items.find(({ id }) => id === openId);
  const open = useCallback(
    (id: string, next: SheetView) => void setState({ tool: id, view: next }),
    [setState],
  );
  const close = () => void setState({ tool: null, view: null });

  function edit() {
    setEditedId(opened?.id);
    close();
  }

  return (
    <>
      <FilterBar
        actions={
          <>
            <RunAll slug={slug} tools={data?.items} />
            {ToolsActions && person.can('operator') && <ToolsActions connection={connection} />}
          </>
        }
      >
        <SearchInput
          label="Search tools"
          value={q}
          onChange={(event) => void setState({ q: event.target.value })}
        />
        <Select
          aria-label="Show"
          value={show}
          onChange={(event) => void setState({ show: event.target.value as FilterName })}
        >
          {FILTER_NAMES.map((name) => (
            <option key={name} value={name}>
              {FILTERS[name][0]}
              {data && ` (${found.filter(FILTERS[name][1]).length})`}
            </option>
          ))}
        </Select>
      </FilterBar>
      <ErrorNotice error={error} />
      {!data && !error && <SkeletonRows />}
      {data?.items.length === 0 && (
        <EmptyState icon={<Wrench />} title="No tools yet" manual="tools-and-access">
          {connection.registers
            ? 'Agents can do only what is listed here. Add the first operation with the buttons above.'
            : 'The system offered none. Discover tools, on Overview, asks it again.'}
        </EmptyState>
      )}
      {data && data.items.length > 0 && shown.length === 0 && (
        <EmptyState
          title="No tool matches"
          action={<Button onClick={() => void setState({ q: null, show: null })}>Show all tools</Button>}
        />
      )}
      {shown.length > 0 && <ToolList slug={slug} tools={shown} onOpen={open} />}
      {connection.agents.length === 0 && person.can('operator') && readyIds.length > 0 && (
        <GiveToAgent toolIds={readyIds} />
      )}
      {opened && (
        <ToolSheet
          key={opened.id}
          slug={slug}
          tool={opened}
          view={view}
          onView={(next) => open(opened.id, next)}
          onEdit={OperationEditor && edit}
          onClose={close}
        />
      )}
      {OperationEditor && editedId && (
        <OperationEditor
          connection={connection}
          operationId={editedId}
          onClose={() => setEditedId(undefined)}
        />
      )}
    </>
  );
}
