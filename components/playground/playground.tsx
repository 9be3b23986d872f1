'use client';

import { MessagesSquare } from 'lucide-react';
import { useState } from 'react';
import type { InputOf } from '@/components/bridge';
import { Chat } from '@/components/conversation/chat';
import { useConversation } from '@/components/conversation/use-conversation';
import { Button, EmptyState, Field, Input, Select } from '@/components/ui';
import { ToolCall } from './tool-call';

const DRAFT = 0;
const STEP_LIMITS = [3, 10, 25, 50];

/** A pair without a value is passed on, so that the server names it. */
function labelsIn(text: string): Record<string, string> | undefined {
  const pairs = text
    .split(',')
    .filter((pair) => pair.trim() !== '')
    .map((pair) => pair.split('='));
  if (pairs.length === 0) return undefined;
  return Object.fromEntries(pairs.map(([name = '', ...value]) => [name.trim(), value.join('=').trim()]));
}

export function Playground({
  slug,
  activeVersion,
  versions,
}: {
  slug: string;
  activeVersion: number | null;
  versions: number[];
}) {
  const [version, setVersion] = useState(activeVersion ?? DRAFT);
  const [stepLimit, setStepLimit] = useState(10);
  const [started, setStarted] = useState(0);
  const [labels, setLabels] = useState('');
  const choices = new Set([DRAFT, ...versions, activeVersion ?? DRAFT]);
  return (
    <>
      <div className="flex max-w-3xl flex-wrap items-end gap-3">
        <Field label="Version">
          <Select value={version} onChange={(event) => setVersion(Number(event.target.value))}>
            {[...choices].map((number) => (
              <option key={number} value={number}>
                {number === DRAFT
                  ? 'Draft'
                  : `Version ${number}${number === activeVersion ? ' (active)' : ''}`}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Step limit">
          <Select value={stepLimit} onChange={(event) => setStepLimit(Number(event.target.value))}>
            {STEP_LIMITS.map((limit) => (
              <option key={limit}>{limit}</option>
            ))}
          </Select>
        </Field>
        <Field label="Session labels" optional className="min-w-48 flex-1">
          <Input
            mono
            placeholder="customer=42, team=support"
            value={labels}
            onChange={(event) => setLabels(event.target.value)}
          />
        </Field>
        <Button onClick={() => setStarted(started + 1)}>New conversation</Button>
      </div>
      <Conversation
        key={`${version}:${started}`}
        slug={slug}
        version={version}
        stepLimit={stepLimit}
        labels={labelsIn(labels)}
      />
    </>
  );
}

function Conversation(settings: InputOf<'chatWithAgent'>) {
  const conversation = useConversation('chatWithAgent', settings);
  const called = conversation.entries.some((entry) => entry.kind === 'call' && entry.state === 'done');
  return (
    <Chat
      conversation={conversation}
      onSend={conversation.say}
      placeholder="Ask what you would ask this agent"
      hint={
        <>
          Calls are real, and their results go to the organisation's model.{' '}
          {called && (
            <a className="link" target="_blank" href={`/activity?run=playground-${conversation.id}`}>
              See this run in Activity
            </a>
          )}
        </>
      }
      empty={
        <EmptyState icon={<MessagesSquare />} title="Try this agent" manual="playground">
          It follows this version's script and passes the same checks as any caller. Each write waits for you.
        </EmptyState>
      }
      call={(entry) => <ToolCall entry={entry} decide={conversation.decide} />}
    />
  );
}
