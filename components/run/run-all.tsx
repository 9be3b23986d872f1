'use client';

import { Play } from 'lucide-react';
import { useState } from 'react';
import { type Item, type StreamEvent, useLive, usePerson, useStream } from '@/components/bridge';
import { Actions, Badge, Button, Checkbox, Dialog, ErrorNotice, SkeletonRows } from '@/components/ui';
import type { ObjectSchema } from '@/lib/rules/operation-definition';
import { ArgumentsEditor } from './arguments-editor';
import { ToolResult } from './tool-result';

type Tool = Item<'listOperations'>;
type Outcome = StreamEvent<'runEnabledOperations'>;

/** With more than this, each tool's form opens on request. */
const MOST_OPEN_FORMS = 8;

export function RunAll({ slug, tools }: { slug: string; tools: Tool[] | undefined }) {
  const enabled = tools?.filter((tool) => tool.enabled) ?? [];
  const whyNone = tools ? 'Enable a tool first.' : 'The tools have not loaded yet.';
  const blocked = usePerson().needs('operator') ?? (enabled.length === 0 && whyNone);
  return (
    <Dialog
      wide
      title="Run all enabled"
      description="Each tool runs once, in turn. A write runs only if you tick its name, and no argument is invented."
      trigger={
        <Button disabledReason={blocked}>
          <Play />
          Run all enabled
        </Button>
      }
    >
      <Runs slug={slug} tools={enabled} />
    </Dialog>
  );
}

function Runs({ slug, tools }: { slug: string; tools: Tool[] }) {
  const [given, setGiven] = useState(new Map<string, string>());
  const [confirmed, setConfirmed] = useState<string[]>([]);
  const { start, stop, events, running, error } = useStream('runEnabledOperations');
  const outcomes = new Map(events.map((event) => [event.id, event]));
  const succeeded = events.filter((event) => event.status === 'ran' && !event.run.isError).length;
  const formsOpen = tools.filter((tool) => tool.requiredParameters.length > 0).length <= MOST_OPEN_FORMS;

  function run() {
    void start({ slug, arguments: Object.fromEntries(given), confirm: confirmed });
    setConfirmed([]);
  }

  return (
    <>
      <ul className="divide-y rounded-lg border">
        {tools.map((tool) => {
          const outcome = outcomes.get(tool.id);
          return (
            <li key={tool.id} aria-label={tool.name} className="flex flex-col gap-2 px-3 py-2.5">
              <div className="flex flex-wrap items-center justify-between gap-2">
                <span className="font-mono text-xs font-medium wrap-anywhere">{tool.name}</span>
                {outcome ? <OutcomeBadge outcome={outcome} /> : running && <Badge>Waiting</Badge>}
              </div>
              {tool.access === 'write' && (
                <Checkbox
                  label={`Run the write ${tool.name}`}
                  checked={confirmed.includes(tool.name)}
                  onCheckedChange={(on) =>
                    setConfirmed(
                      on ? [...confirmed, tool.name] : confirmed.filter((name) => name !== tool.name),
                    )
                  }
                />
              )}
              {tool.requiredParameters.length > 0 && (
                <RequiredArguments
                  tool={tool}
                  startOpen={formsOpen}
                  value={given.get(tool.name) ?? '{}'}
                  onChange={(json) => setGiven(new Map(given).set(tool.name, json.trim() || '{}'))}
                />
              )}
              {outcome?.status === 'failed' && <ErrorNotice error={outcome.error} />}
              {outcome?.status === 'ran' && (
                <details open={outcome.run.isError}>
                  <summary className="cursor-pointer text-xs text-muted">Result</summary>
                  <ToolResult run={outcome.run} />
                </details>
              )}
            </li>
          );
        })}
      </ul>
      <ErrorNotice error={error} />
      <Actions className="sticky -bottom-5 -mb-5 bg-surface py-3">
        {(running || events.length > 0) && (
          <p role="status" className="mr-auto flex items-center gap-3 text-muted">
            <progress aria-label="Progress" className="w-28" value={events.length} max={tools.length} />
            {events.length} of {tools.length} done, {succeeded} succeeded
          </p>
        )}
        {running && <Button onClick={stop}>Stop</Button>}
        <Button variant="primary" loading={running} onClick={run}>
          {events.length > 0 && !running ? 'Run again' : 'Run'}
        </Button>
      </Actions>
    </>
  );
}

function OutcomeBadge({ outcome }: { outcome: Outcome }) {
  switch (outcome.status) {
    case 'ran':
      return outcome.run.isError ? (
        <Badge tone="danger">Answered with an error</Badge>
      ) : (
        <Badge tone="ok">Succeeded</Badge>
      );
    case 'failed':
      return <Badge tone="danger">Failed</Badge>;
    case 'unconfirmed':
      return <Badge>Skipped: not confirmed</Badge>;
    case 'needs_arguments':
      return <Badge tone="warn">Skipped: needs arguments</Badge>;
  }
}

interface RequiredArgumentsProps {
  tool: Tool;
  startOpen: boolean;
  value: string;
  onChange: (json: string) => void;
}

function RequiredArguments({ tool, startOpen, ...editor }: RequiredArgumentsProps) {
  const [open, setOpen] = useState(startOpen);
  const { data, error } = useLive('getOperation', { id: tool.id }, { enabled: open });
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="cursor-pointer text-xs text-muted">
        Needs {tool.requiredParameters.join(', ')}
      </summary>
      <div className="pt-2">
        <ErrorNotice error={error} />
        {data ? (
          <ArgumentsEditor schema={data.inputSchema as ObjectSchema} {...editor} />
        ) : (
          open && !error && <SkeletonRows />
        )}
      </div>
    </details>
  );
}
