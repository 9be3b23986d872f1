'use client';

import { Lightbulb, Play } from 'lucide-react';
import { memo, useState } from 'react';
import { usePerson } from '@/components/bridge';
import { Button, Checkbox, Switch } from '@/components/ui';
import type { Suggestion } from '@/lib/rules/quality';
import { AccessControl } from './access-control';
import { GiveConsent } from './consent';
import { DescriptionForm } from './description-form';
import { ToolBadges } from './tool-badges';
import type { SheetView } from './tool-sheet';
import { missingCount, type Tool, type ToolPatch, useUpdateTool } from './use-tools';

export const ROW_GRID =
  'grid grid-cols-[1rem_minmax(0,1fr)] items-start gap-x-3 gap-y-3 px-4 md:grid-cols-[1rem_minmax(0,1fr)_10.5rem_11.5rem_1.75rem] xl:grid-cols-[1rem_minmax(0,1fr)_10.5rem_11.5rem_7.25rem]';

const BLANK = { written: '', own: '' };

function startTyping(form: HTMLElement | null) {
  form?.scrollIntoView({ block: 'nearest' });
  form?.querySelector<HTMLElement>('textarea, input')?.focus();
}

interface ToolRowProps {
  slug: string;
  tool: Tool;
  suggestions: Suggestion[] | undefined;
  selected: boolean;
  onSelect: (id: string, selected: boolean) => void;
  onOpen: (id: string, view: SheetView) => void;
}

export const ToolRow = memo(function ToolRow({
  slug,
  tool,
  suggestions,
  selected,
  onSelect,
  onOpen,
}: ToolRowProps) {
  const { id, name } = tool;
  const [describing, setDescribing] = useState<'only' | 'and tick'>();
  const change = useUpdateTool();
  const person = usePerson();
  const update = (patch: ToolPatch) => change.start({ id, ...patch });
  const readOnly = person.needs('operator');
  const missing = missingCount(tool);

  return (
    <div className={`${ROW_GRID} py-3`}>
      <Checkbox
        className="mt-0.5"
        aria-label={`Select ${name}`}
        disabledReason={readOnly}
        checked={selected}
        onCheckedChange={(on) => onSelect(id, on)}
      />
      <div className="flex min-w-0 gap-3">
        <Switch
          className="mt-px"
          aria-label={`Enable ${name}`}
          checked={tool.enabled}
          disabledReason={readOnly ?? (tool.withdrawn && 'The server no longer offers this tool.')}
          onCheckedChange={(enabled) => update({ enabled })}
        />
        <div className="flex min-w-0 flex-col items-start gap-1">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <button
              type="button"
              className="text-left font-mono text-xs font-semibold wrap-anywhere hover:underline"
              onClick={() => onOpen(id, 'about')}
            >
              {name}
            </button>
            <ToolBadges tool={tool} slug={slug} />
          </div>
          {tool.description && (
            <p className="line-clamp-2 text-xs wrap-anywhere text-muted">{tool.description}</p>
          )}
          {suggestions?.map(({ kind, text }) => (
            <p key={kind} className="flex gap-1 text-xs wrap-anywhere text-muted">
              <Lightbulb aria-label="Suggestion" className="mt-0.5 size-3" />
              {text}
            </p>
          ))}
          {person.can('admin') && (tool.enabled || tool.consent === 'revoked') && <GiveConsent tool={tool} />}
        </div>
      </div>
      <div className="max-md:col-start-2">
        <AccessControl tool={tool} update={update} />
      </div>
      <div className="flex flex-col items-start gap-0.5 text-xs/5 max-md:col-start-2">
        <Checkbox
          label="Available to agents"
          checked={tool.availableToAgents}
          disabledReason={readOnly}
          onCheckedChange={(availableToAgents) =>
            availableToAgents && missing > 0 ? setDescribing('and tick') : update({ availableToAgents })
          }
        />
        {missing > 0 && (
          <p className="pl-6 text-xs text-warn">
            {missing === 1 ? 'Description missing.' : `${missing} descriptions missing.`}{' '}
            {!readOnly && (
              <button
                type="button"
                className="link"
                aria-expanded={describing !== undefined}
                onClick={() => setDescribing(describing ? undefined : 'only')}
              >
                Write {missing === 1 ? 'it' : 'them'}
              </button>
            )}
          </p>
        )}
        <Checkbox
          label="Available to functions"
          checked={tool.availableToFunctions}
          disabledReason={readOnly}
          onCheckedChange={(availableToFunctions) => update({ availableToFunctions })}
        />
      </div>
      <Button
        size="sm"
        title="Run this tool"
        className="justify-self-start max-md:col-start-2 md:max-xl:w-7 md:max-xl:px-0"
        disabledReason={readOnly}
        onClick={() => onOpen(id, 'run')}
      >
        <Play className="size-3.5" />
        <span className="md:max-xl:sr-only">Run this tool</span>
      </Button>
      {describing && missing > 0 && (
        <div ref={startTyping} className="col-start-2 -col-end-1 rounded-lg border bg-canvas p-4">
          <DescriptionForm
            id={id}
            description={tool.missing.operation ? BLANK : undefined}
            parameters={tool.missing.parameters.map((parameter) => ({ name: parameter, ...BLANK }))}
            makesAvailable={describing === 'and tick'}
            onDone={() => setDescribing(undefined)}
          />
        </div>
      )}
    </div>
  );
});
