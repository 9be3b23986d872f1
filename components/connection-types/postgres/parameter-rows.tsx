'use client';

import { Input } from '@/components/ui';
import { parseJson, stringifyJson } from '@/lib/rules/json';
import type { JsonSchema, ObjectSchema } from '@/lib/rules/operation-definition';
import { FoundParameters } from '../found-parameters';

export interface ParameterDraft {
  description: string;
  required: boolean;
  /** Only for Try it. */
  trialValue: string;
}

export const NEW_PARAMETER: ParameterDraft = { description: '', required: true, trialValue: '' };

/** As JSON text, which keeps every digit on its way to the server. */
export function trialArguments(
  schema: Pick<ObjectSchema, 'properties'> | undefined,
  drafts: Map<string, ParameterDraft>,
): string {
  const given = Object.entries(schema?.properties ?? {}).flatMap(([name, property]) => {
    const text = drafts.get(name)?.trialValue;
    return text ? [[name, typedValue(text, property)]] : [];
  });
  return stringifyJson(Object.fromEntries(given));
}

function typedValue(text: string, { type }: JsonSchema): unknown {
  if ([type].flat().includes('string')) return text;
  try {
    return parseJson(text);
  } catch {
    // The server then says which type it expected.
    return text;
  }
}

interface ParameterRowsProps {
  found: { name: string; type: string }[];
  drafts: Map<string, ParameterDraft>;
  canTry: boolean;
  onChange: (name: string, draft: ParameterDraft) => void;
}

export function ParameterRows({ found, drafts, canTry, onChange }: ParameterRowsProps) {
  const typeOf = (name: string) => found.find((parameter) => parameter.name === name)?.type;
  return (
    <FoundParameters
      parameters={found.map(({ name }) => [name, drafts.get(name) ?? NEW_PARAMETER])}
      onChange={onChange}
      type={(name) => <span className="text-xs text-muted">{typeOf(name)}</span>}
      more={(name, draft, update) =>
        canTry && (
          <Input
            mono
            aria-label={`Value to try for ${name}`}
            placeholder={typeOf(name)?.endsWith('[]') ? '["a", "b"]' : 'Value to try'}
            className="w-36"
            value={draft.trialValue}
            onChange={(event) => update({ trialValue: event.target.value })}
          />
        )
      }
    />
  );
}
