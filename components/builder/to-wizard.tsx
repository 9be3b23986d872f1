'use client';

import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { CONNECTION_TYPES } from '@/components/connection-types/registry';
import { Actions, Button, Card, Field, Form, Select, Textarea } from '@/components/ui';
import { carryToWizard } from '@/components/wizard/carry-over';
import type { JsonObject } from '@/lib/rules/json';
import { addressesInProse } from '@/lib/rules/paste/addresses';
import { openApiIn } from '@/lib/rules/paste/openapi-in-text';

const CLUES: [type: string, clue: RegExp][] = [
  ['mcp', /\bmcp/i],
  ['postgres', /postgres/i],
  ['sheets', /spreadsheet|google sheet/i],
  ['stackone', /stackone/i],
  ['http', /\b(?:curl|rest|api|openapi|swagger)\b/i],
  ['model', /\b(?:model|anthropic|openai|gemini|ollama)\b/i],
  ['knowledge', /\b(?:knowledge|documents?|pdfs?)\b/i],
];

function likelyType(text: string): string {
  return openApiIn(text) ? 'http' : (CLUES.find(([, clue]) => clue.test(text))?.[0] ?? 'mcp');
}

/** Where the wizard goes on from what was typed. */
export function wizardWith(text: string, type = likelyType(text)): string {
  const { openapi, words = text } = openApiIn(text) ?? {};
  const [address] = addressesInProse(words);
  const setups: Record<string, JsonObject> = {
    http: { url: address ?? '', openapi },
    sheets: { link: address ?? '' },
  };
  return carryToWizard(type, words, setups[type] ?? {});
}

export function ToWizard() {
  const router = useRouter();
  const [text, setText] = useState('');
  const [chosen, setChosen] = useState<string>();
  const type = chosen ?? likelyType(text);
  return (
    <Card
      className="max-w-3xl"
      title="Use the wizard for now"
      description="It needs no model. What you type here is carried over."
    >
      <Form onSubmit={() => router.push(wizardWith(text, type))}>
        <Field
          label="What do you want to connect?"
          hint="Your own words, an address, or what your vendor gave you."
        >
          <Textarea
            rows={4}
            autoComplete="off"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </Field>
        <Field label="Type">
          <Select value={type} onChange={(event) => setChosen(event.target.value)}>
            {CONNECTION_TYPES.map((each) => (
              <option key={each.type} value={each.type}>
                {each.label}
              </option>
            ))}
          </Select>
        </Field>
        <Actions>
          <Button type="submit" variant="primary">
            Continue in the wizard
          </Button>
        </Actions>
      </Form>
    </Card>
  );
}
