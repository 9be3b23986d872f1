'use client';

import { Square } from 'lucide-react';
import { type MouseEvent, type ReactNode, useEffect, useRef } from 'react';
import { Button, ErrorNotice, Form, Notice, Textarea } from '@/components/ui';
import type { ErrorBody } from '@/lib/rules/errors';
import type { CallEntry, Entry } from './entries';
import { ModelText } from './model-text';

interface ChatProps<Question, Shown> {
  conversation: {
    entries: Entry<Question, Shown>[];
    draft: string;
    setDraft: (text: string) => void;
    running: boolean;
    error: ErrorBody | undefined;
    stop: () => void;
  };
  onSend: (message: string) => void;
  /** A message is being prepared. */
  busy?: boolean;
  placeholder: string;
  hint: ReactNode;
  /** Shown until the first message. */
  empty: ReactNode;
  call: (entry: CallEntry<Question, Shown>) => ReactNode;
  /** Shown above the box. */
  children?: ReactNode;
}

/** A tool's failure is shown at its call, so in a conversation these are the model's. */
const MODEL_FAILURE = /^(upstream_|timeout$|rate_limited$)/;

/** Leaving the page would end the conversation. */
function followInNewTab(event: MouseEvent): void {
  const link = (event.target as Element).closest('a');
  if (!link) return;
  event.preventDefault();
  window.open(link.href, '_blank', 'noopener');
}

/** A conversation and its box. */
export function Chat<Question, Shown>({
  conversation,
  onSend,
  busy,
  placeholder,
  hint,
  empty,
  call,
  children,
}: ChatProps<Question, Shown>) {
  const { entries, draft, setDraft, running, error, stop } = conversation;
  const log = useRef<HTMLDivElement>(null);
  const waiting = entries.some((entry) => entry.kind === 'call' && entry.state === 'waiting');
  const modelFailed = MODEL_FAILURE.test(error?.code ?? '');
  useEffect(() => {
    if (entries.length > 0) log.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
  }, [entries.length, waiting]);

  function send() {
    if (!running && !busy && draft.trim() !== '') onSend(draft);
  }

  return (
    <div className="flex max-w-3xl flex-col gap-4">
      {entries.length === 0 && empty}
      <div
        ref={log}
        role="log"
        onClickCapture={followInNewTab}
        aria-label="Conversation"
        aria-busy={running}
        className="flex flex-col gap-4 *:scroll-mt-20 *:scroll-mb-64 empty:hidden"
      >
        {entries.map((entry, index) => {
          if (entry.kind === 'call') return <div key={index}>{call(entry)}</div>;
          if (entry.kind === 'limit')
            return (
              <Notice key={index} tone="warn">
                {entry.text}
              </Notice>
            );
          return entry.kind === 'model' ? (
            <ModelText key={index} text={entry.text} />
          ) : (
            <p
              key={index}
              className="max-w-[85%] self-end rounded-xl bg-accent-soft px-3.5 py-2 wrap-anywhere whitespace-pre-wrap"
            >
              <span className="sr-only">You: </span>
              {entry.text}
            </p>
          );
        })}
      </div>
      {running && (
        <p role="status" className="text-muted">
          Working…
        </p>
      )}
      <ErrorNotice
        error={error}
        title={modelFailed && 'The model did not answer'}
        action={
          modelFailed &&
          draft === '' && (
            <Button size="sm" loading={busy} onClick={() => onSend('Try again.')}>
              Try again
            </Button>
          )
        }
      />
      {children}
      <Form onSubmit={send} className="gap-2">
        <Textarea
          aria-label="Message"
          placeholder={entries.length === 0 ? placeholder : 'Reply'}
          autoComplete="off"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            send();
          }}
        />
        <div className="flex items-start justify-between gap-4">
          <p className="text-xs text-muted">{hint}</p>
          {running ? (
            <Button key="stop" onClick={stop}>
              <Square /> Stop
            </Button>
          ) : (
            <Button key="send" type="submit" variant={waiting ? 'secondary' : 'primary'} loading={busy}>
              Send
            </Button>
          )}
        </div>
      </Form>
    </div>
  );
}
