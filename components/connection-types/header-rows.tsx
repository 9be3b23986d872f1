'use client';

import { KeyRound, Plus, X } from 'lucide-react';
import { Button, Checkbox, Code, Input } from '@/components/ui';
import type { HeaderRow } from './endpoint-setup';
import { SecretInput } from './secret-input';

interface HeaderRowsProps {
  rows: HeaderRow[];
  onChange: (rows: HeaderRow[]) => void;
  errors: Record<string, string>;
  keepsCredential: boolean;
  /** The form asks for the credential elsewhere. */
  extra?: boolean;
}

const BEARER_TOKEN: HeaderRow = { name: 'Authorization', value: '', plain: false, prefix: 'Bearer ' };
const sameName = (a: HeaderRow, b: HeaderRow) => a.name.trim().toLowerCase() === b.name.trim().toLowerCase();

const KEPT = 'The stored credential is being kept.';

export function HeaderRows({ rows, onChange, errors, keepsCredential, extra }: HeaderRowsProps) {
  const update = (index: number, patch: Partial<HeaderRow>) =>
    onChange(rows.map((row, at) => (at === index ? { ...row, ...patch } : row)));

  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium">{extra ? 'Other headers' : 'Credential and headers'}</legend>
      {rows.map((row, index) => {
        const kept = keepsCredential && !row.plain;
        const repeated = row.name !== '' && rows.slice(0, index).some((earlier) => sameName(earlier, row));
        const error = repeated
          ? 'This header is given twice. Remove one.'
          : errors[`headers.${row.name.trim()}`];
        const Value = row.plain ? Input : SecretInput;
        return (
          <div key={index} className="flex flex-col gap-1">
            <div className="flex flex-wrap items-center gap-2">
              <Input
                mono
                required
                aria-label={`Name of header ${index + 1}`}
                placeholder="X-Api-Key"
                className="sm:w-44"
                disabled={kept}
                value={row.name}
                onChange={(event) => update(index, { name: event.target.value })}
              />
              <span className="flex min-w-0 flex-1 basis-48 items-center gap-2">
                {row.prefix && <Code className="shrink-0">{row.prefix.trim()}</Code>}
                <Value
                  mono
                  required
                  aria-label={`Value of ${row.name || `header ${index + 1}`}`}
                  aria-invalid={error ? true : undefined}
                  placeholder={kept ? 'Kept as it is' : row.needed ? 'Enter yours here' : 'Value'}
                  disabled={kept}
                  value={kept ? '' : row.value}
                  onChange={(event) => update(index, { value: event.target.value })}
                />
              </span>
              <Checkbox
                label="Secret"
                checked={!row.plain}
                disabledReason={keepsCredential && KEPT}
                onCheckedChange={(secret) => update(index, { plain: !secret })}
              />
              <Button
                variant="ghost"
                size="icon"
                aria-label={`Remove header ${index + 1}`}
                disabledReason={kept && KEPT}
                onClick={() => onChange(rows.toSpliced(index, 1))}
              >
                <X />
              </Button>
            </div>
            {error && (
              <p role="alert" className="text-xs text-danger">
                {error}
              </p>
            )}
          </div>
        );
      })}
      {errors.headers && (
        <p role="alert" className="text-xs text-danger">
          {errors.headers}
        </p>
      )}
      <div className="flex flex-wrap gap-2">
        {!extra && !keepsCredential && !rows.some((row) => sameName(row, BEARER_TOKEN)) && (
          <Button size="sm" onClick={() => onChange([...rows, BEARER_TOKEN])}>
            <KeyRound /> Add a bearer token
          </Button>
        )}
        <Button
          size="sm"
          onClick={() => onChange([...rows, { name: '', value: '', plain: keepsCredential }])}
        >
          <Plus /> Add a header
        </Button>
      </div>
      <p className="text-xs text-muted">
        Secret values are sealed, and no agent, page or log sees them again.
      </p>
    </fieldset>
  );
}
