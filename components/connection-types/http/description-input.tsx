'use client';

import { useState } from 'react';
import { Button, Field, FileDrop, Input, Notice, Segmented, Textarea } from '@/components/ui';
import { SetupFailure } from '@/components/wizard/setup-failure';
import type { DescriptionSource } from '@/lib/connectors/http/setup';
import type { ErrorBody } from '@/lib/rules/errors';
import { asAddress } from '@/lib/rules/paste/addresses';

const WAYS = [
  { value: 'file', label: 'File' },
  { value: 'paste', label: 'Paste' },
  { value: 'address', label: 'Link' },
] as const;

const UTF8 = new TextDecoder('utf-8', { fatal: true });

interface DescriptionInputProps {
  pending: boolean;
  error: ErrorBody | undefined;
  onRead: (source: DescriptionSource) => void;
}

/** Takes an OpenAPI description as a file, as pasted text or by its address. */
export function DescriptionInput({ pending, error, onRead }: DescriptionInputProps) {
  const [way, setWay] = useState<(typeof WAYS)[number]['value']>('file');
  const [text, setText] = useState('');
  const [address, setAddress] = useState('');
  const [unreadFile, setUnreadFile] = useState<string>();
  const read = () =>
    onRead(way === 'paste' ? { openapi: text } : { openapiUrl: asAddress(address) ?? address });

  async function readFile(file: File) {
    // `file.text()` would turn what is not UTF-8 into replacement characters, and say nothing.
    const openapi = await file
      .arrayBuffer()
      .then((bytes) => UTF8.decode(bytes))
      .catch(() => undefined);
    setUnreadFile(openapi === undefined ? file.name : undefined);
    if (openapi !== undefined) onRead({ openapi });
  }

  return (
    <div className="flex flex-col gap-3">
      <Segmented label="Where the description is" value={way} onChange={setWay} options={WAYS} />
      {way === 'file' && (
        <FileDrop
          label={pending ? 'Reading the description…' : 'Choose or drop an OpenAPI file'}
          hint="Swagger 2 or OpenAPI 3, as JSON or YAML"
          disabled={pending}
          onFiles={([file]) => void (file && readFile(file))}
        />
      )}
      {way === 'paste' && (
        <Field label="OpenAPI text" hint="Swagger 2 or OpenAPI 3, as JSON or YAML.">
          <Textarea mono rows={6} value={text} onChange={(event) => setText(event.target.value)} />
        </Field>
      )}
      {way === 'address' && (
        <Field label="Link to the description" hint="It is fetched without any credential.">
          <Input
            mono
            inputMode="url"
            placeholder="https://api.example.com/openapi.json"
            value={address}
            onChange={(event) => setAddress(event.target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter') return;
              event.preventDefault();
              read();
            }}
          />
        </Field>
      )}
      {way !== 'file' && (
        <Button
          className="self-start"
          loading={pending}
          disabledReason={(way === 'paste' ? text : address).trim() === '' && 'Paste something first'}
          onClick={read}
        >
          Read it
        </Button>
      )}
      {way === 'file' && unreadFile ? (
        <Notice tone="danger">
          {unreadFile} could not be read as UTF-8 text. Unpack it if it is an archive, or save it as UTF-8.
        </Notice>
      ) : (
        <SetupFailure error={error} onRetry={read} />
      )}
    </div>
  );
}
