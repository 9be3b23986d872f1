'use client';

import { useState } from 'react';
import { Field, Input } from '@/components/ui';
import { asAddress } from '@/lib/rules/paste/addresses';
import { hasMarkedGap } from '@/lib/rules/paste/placeholders';
import type { SetupFormProps } from '../contract';
import { headerFields, initialHeaderRows, savedHeaderRows, type HeaderRow } from '../endpoint-setup';
import { HeaderRows } from '../header-rows';
import { SecretInput } from '../secret-input';
import { PasteBox, type PastedServer } from './paste-box';

interface Draft {
  address: string;
  /** Query parameters that the paste left blank. */
  parameters: Record<string, string>;
  rows: HeaderRow[];
}

function draftOf({ url, headers, blanks }: PastedServer): Draft {
  const blanksIn = (place: string) => blanks.filter((blank) => blank.place === place);
  return {
    address: url,
    parameters: Object.fromEntries(blanksIn('query').map(({ name }) => [name, ''])),
    rows: [
      ...blanksIn('header').map(({ name, prefix }) => ({
        name,
        prefix,
        value: '',
        plain: false,
        needed: true,
      })),
      ...Object.entries(headers).map(([name, value]) => ({ name, value, plain: false })),
    ],
  };
}

function stillBlank({ parameters, rows }: Draft): string[] {
  const headers = rows.filter(({ needed, value }) => needed && value === '').map(({ name }) => name);
  return [...headers, ...Object.keys(parameters).filter((name) => parameters[name] === '')];
}

function urlOf({ address, parameters }: Draft): string {
  const url = asAddress(address) ?? address;
  const given = Object.entries(parameters).map(([name, value]) => [name, value.trim()]);
  const query = new URLSearchParams(given.filter(([, value]) => value)).toString();
  return query ? `${url}${url.includes('?') ? '&' : '?'}${query}` : url;
}

export function McpSetupForm({
  setup,
  onChange,
  errors,
  suggestName,
  carriedText,
  saved,
  keepsCredential,
}: SetupFormProps) {
  const [draft, setDraft] = useState<Draft>({
    address: String(setup.url),
    parameters: {},
    rows: initialHeaderRows(setup, saved && savedHeaderRows(saved)),
  });

  function update(patch: Partial<Draft>) {
    const next = { ...draft, ...patch };
    setDraft(next);
    onChange({ url: urlOf(next), ...headerFields(next.rows) });
  }

  const gap = hasMarkedGap(draft.address)
    ? 'The address still holds a placeholder. Put your own value in its place.'
    : undefined;

  return (
    <>
      {!keepsCredential && (
        <PasteBox
          autoFocus={draft.address === '' || Boolean(carriedText)}
          initialText={carriedText}
          needs={stillBlank(draft)}
          onServer={(server) => {
            update(draftOf(server));
            suggestName(server.name ?? '');
          }}
        />
      )}
      <Field label="Address" error={gap ?? errors.url}>
        <Input
          mono
          required
          inputMode="url"
          autoComplete="off"
          placeholder="https://mcp.example.com/mcp"
          value={draft.address}
          onChange={(event) => update({ address: event.target.value })}
        />
      </Field>
      {Object.entries(draft.parameters).map(([name, value]) => (
        <Field key={name} label={`Value of ${name}`} hint="It is added to the address.">
          <SecretInput
            placeholder="Enter yours here"
            value={value}
            onChange={(event) => update({ parameters: { ...draft.parameters, [name]: event.target.value } })}
          />
        </Field>
      ))}
      <HeaderRows
        rows={draft.rows}
        onChange={(rows) => update({ rows })}
        errors={errors}
        keepsCredential={keepsCredential}
      />
    </>
  );
}
