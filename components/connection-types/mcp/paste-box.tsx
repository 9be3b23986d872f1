'use client';

import { useState } from 'react';
import { useChange, type Data } from '@/components/bridge';
import { Button, ErrorNotice, Field, Notice, Select, Textarea } from '@/components/ui';

type Reading = Data<'readPaste'>;
export type PastedServer = Reading['servers'][number] & { blanks: Reading['blanks'][number] };

const EXAMPLE = 'claude mcp add --transport http acme https://mcp.example.com/mcp';

interface PasteBoxProps {
  /** Off where the form starts filled in, and a paste is not the next step. */
  autoFocus: boolean;
  initialText?: string | undefined;
  onServer: (server: PastedServer) => void;
  /** The placeholders of the paste that are not filled in yet. */
  needs: string[];
}

export function PasteBox({ needs, autoFocus, initialText = '', onServer }: PasteBoxProps) {
  const [text, setText] = useState(initialText);
  const [chosen, setChosen] = useState(0);

  function choose({ servers, blanks }: Reading, index: number) {
    const server = servers[index];
    setChosen(index);
    if (server) onServer({ ...server, blanks: blanks[index] ?? [] });
  }

  const read = useChange('readPaste', {
    inline: true,
    refresh: false,
    onSuccess(reading) {
      choose(reading, 0);
      // The paste may hold a key, which should not stay readable on the screen.
      setText('');
    },
  });
  const reading = read.data;

  return (
    <div className="flex flex-col gap-3 border-b pb-5">
      <Field
        label="Paste what your vendor gave you"
        hint="A claude mcp add line, an .mcp.json block, an install link or just an address."
      >
        <Textarea
          mono
          autoFocus={autoFocus}
          autoComplete="off"
          placeholder={EXAMPLE}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <Button
        className="self-start"
        loading={read.pending}
        disabledReason={text.trim() === '' && 'Paste something first'}
        onClick={() => read.start({ text })}
      >
        Read it
      </Button>
      {read.error?.code === 'local' ? (
        <Notice tone="warn" title="That runs a program on your own machine">
          Permitry never starts a pasted program. Ask the vendor for a remote address, one that starts with
          https://.
        </Notice>
      ) : (
        <ErrorNotice error={read.error} />
      )}
      {reading && reading.servers.length > 1 && (
        <Field
          label="Which server?"
          hint={`The paste names ${reading.servers.length}. Each becomes a connection of its own.`}
        >
          <Select value={chosen} onChange={(event) => choose(reading, Number(event.target.value))}>
            {reading.servers.map(({ name, url }, index) => (
              <option key={index} value={index}>
                {name ?? url.split('?')[0]}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {reading && (
        <Notice tone={needs.length > 0 ? 'warn' : 'ok'}>
          {needs.length > 0
            ? `The paste has only a placeholder for ${needs.join(' and ')}. Enter yours below.`
            : 'Filled in below.'}
        </Notice>
      )}
    </div>
  );
}
