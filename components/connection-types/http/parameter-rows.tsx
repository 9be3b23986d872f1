'use client';

import { Plus, X } from 'lucide-react';
import { Button, Checkbox, Input, Select } from '@/components/ui';
import { FILE_SCHEMA, type HttpParameter } from '@/lib/rules/http/spec';
import type { JsonSchema } from '@/lib/rules/operation-definition';

const PLACES = { query: 'Query', header: 'Header', field: 'Body field', body: 'Whole body' };

const TYPES: Record<string, JsonSchema> = {
  Text: { type: 'string' },
  'Whole number': { type: 'integer' },
  Number: { type: 'number' },
  'True or false': { type: 'boolean' },
  'List of text': { type: 'array', items: { type: 'string' } },
  List: { type: 'array', items: {} },
  Object: { type: 'object' },
  File: FILE_SCHEMA,
};
/** A schema from a description or a curl command that is finer than any of the above. */
const DETAILED = 'As described';

function typeOf(schema: JsonSchema | undefined): string {
  const text = JSON.stringify(schema ?? TYPES.Text);
  return Object.keys(TYPES).find((type) => JSON.stringify(TYPES[type]) === text) ?? DETAILED;
}

interface ParameterRowsProps {
  parameters: HttpParameter[];
  onChange: (parameters: HttpParameter[]) => void;
  errors: Record<string, string>;
  allowsFiles: boolean;
}

export function ParameterRows({ parameters, onChange, errors, allowsFiles }: ParameterRowsProps) {
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium">Parameters</legend>
      {parameters.map((parameter, index) => {
        const update = (patch: Partial<HttpParameter>) =>
          onChange(parameters.with(index, { ...parameter, ...patch }));
        const called = parameter.name || `parameter ${index + 1}`;
        const inPath = parameter.in === 'path';
        const type = typeOf(parameter.schema);
        const types = Object.keys(TYPES).filter(
          (one) => one !== 'File' || (allowsFiles && parameter.in === 'field'),
        );
        const error = errors[`spec.parameters.${index}.name`];
        return (
          <div key={index} className="flex flex-wrap items-center gap-2 rounded-lg border p-2">
            <Input
              mono
              required
              aria-label={`Name of parameter ${index + 1}`}
              aria-invalid={error ? true : undefined}
              placeholder="name"
              className="flex-1 basis-36"
              disabled={inPath}
              value={parameter.name}
              onChange={(event) => update({ name: event.target.value })}
            />
            <Select
              aria-label={`Place of ${called}`}
              className="w-32"
              disabled={inPath}
              value={parameter.in}
              onChange={(event) =>
                update({
                  in: event.target.value as HttpParameter['in'],
                  style: undefined,
                  explode: undefined,
                })
              }
            >
              {Object.entries(inPath ? { path: 'Path' } : PLACES).map(([place, label]) => (
                <option key={place} value={place}>
                  {label}
                </option>
              ))}
            </Select>
            <Select
              aria-label={`Type of ${called}`}
              className="w-36"
              value={type}
              onChange={(event) => update({ schema: TYPES[event.target.value] })}
            >
              {[...new Set([...types, type])].map((one) => (
                <option key={one}>{one}</option>
              ))}
            </Select>
            <Checkbox
              label="Required"
              disabledReason={inPath && 'A parameter in the path is always required.'}
              checked={inPath || parameter.required === true}
              onCheckedChange={(required) => update({ required })}
            />
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Remove ${called}`}
              disabledReason={inPath && 'Take it out of the path'}
              onClick={() => onChange(parameters.toSpliced(index, 1))}
            >
              <X />
            </Button>
            <Input
              aria-label={`Description of ${called}`}
              placeholder="What the model should put here"
              value={parameter.description ?? ''}
              onChange={(event) => update({ description: event.target.value })}
            />
            {error && (
              <p role="alert" className="text-xs text-danger">
                {error}
              </p>
            )}
          </div>
        );
      })}
      <Button
        size="sm"
        className="self-start"
        onClick={() => onChange([...parameters, { name: '', in: 'query' }])}
      >
        <Plus /> Add a parameter
      </Button>
    </fieldset>
  );
}
