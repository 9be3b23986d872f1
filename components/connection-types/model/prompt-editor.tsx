'use client';

import { Plus } from 'lucide-react';
import { useState } from 'react';
import { usePerson } from '@/components/bridge';
import { Button, Field, Form, Input, Select, Textarea } from '@/components/ui';
import type { PromptSpec } from '@/lib/connectors/model/prompt';
import { messageOf } from '@/lib/rules/errors';
import { PARAMETER_TYPES, templateParameters } from '@/lib/rules/prompt-template';
import type { OperationEditorProps, SavedConnection } from '../contract';
import { OperationDialog, type OperationForm } from '../operation-dialog';
import { FoundParameters } from '../found-parameters';

type Parameter = PromptSpec['parameters'][string];

const NEW_PARAMETER: Parameter = { type: 'string', description: '', required: true };
const SCHEMA_EXAMPLE =
  '{"type": "object", "properties": {"total": {"type": "number"}}, "required": ["total"]}';

export function AddPrompt({ connection }: { connection: SavedConnection }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="primary" disabledReason={usePerson().needs('operator')} onClick={() => setOpen(true)}>
        <Plus /> Add a prompt
      </Button>
      {open && <PromptEditor connection={connection} onClose={() => setOpen(false)} />}
    </>
  );
}

export function PromptEditor(props: OperationEditorProps) {
  return (
    <OperationDialog
      {...props}
      noun="Prompt"
      newTitle="Add a prompt"
      description="Agents fill in the parameters. They never see the prompt."
    >
      {(form) => <PromptForm {...form} />}
    </OperationDialog>
  );
}

function PromptForm({ saved, save, fields, footer }: OperationForm) {
  const spec = saved?.definition.spec as PromptSpec | undefined;
  const [prompt, setPrompt] = useState(spec?.prompt ?? '');
  const [instructions, setInstructions] = useState(spec?.instructions ?? '');
  const [described, setDescribed] = useState(() => new Map(Object.entries(spec?.parameters ?? {})));
  const [schemaError, setSchemaError] = useState<string>();

  const problem = (name: string) => fields[`spec.${name}`] ?? fields[name];
  const parameters = templateParameters(`${instructions}\n${prompt}`).map((name): [string, Parameter] => [
    name,
    described.get(name) ?? NEW_PARAMETER,
  ]);

  function submit(text: (name: string) => string) {
    let outputSchema: unknown;
    try {
      outputSchema = text('outputSchema').trim() ? JSON.parse(text('outputSchema')) : undefined;
    } catch (cause) {
      return setSchemaError(`This is not JSON: ${messageOf(cause)}`);
    }
    setSchemaError(undefined);
    const number = (name: string) => (text(name) ? Number(text(name)) : undefined);
    return save({
      name: text('name'),
      description: text('description'),
      spec: {
        prompt,
        instructions: instructions || undefined,
        parameters: Object.fromEntries(parameters),
        outputSchema,
        maxOutputTokens: number('maxOutputTokens'),
        temperature: number('temperature'),
      },
    });
  }

  return (
    <Form onSubmit={submit}>
      <Field label="Name" error={problem('name')}>
        <Input mono required name="name" placeholder="summarise_invoice" defaultValue={saved?.name} />
      </Field>
      <Field label="Description" hint="Tells an agent when to use it." error={problem('description')}>
        <Input name="description" defaultValue={saved?.description} />
      </Field>
      <Field label="Prompt" hint="Write {{name}} wherever an agent's value goes." error={problem('prompt')}>
        <Textarea
          required
          rows={5}
          placeholder="Summarise this invoice in two sentences: {{invoice}}"
          value={prompt}
          onChange={(event) => setPrompt(event.target.value)}
        />
      </Field>
      <Field label="Instructions" optional hint="Sent as the system prompt." error={problem('instructions')}>
        <Textarea rows={2} value={instructions} onChange={(event) => setInstructions(event.target.value)} />
      </Field>
      <FoundParameters
        type={(name, parameter, update) => (
          <Select
            aria-label={`Type of ${name}`}
            className="shrink-0"
            value={parameter.type}
            onChange={(event) => update({ type: event.target.value as Parameter['type'] })}
          >
            {PARAMETER_TYPES.map((type) => (
              <option key={type}>{type}</option>
            ))}
          </Select>
        )}
        parameters={parameters}
        onChange={(name, parameter) => setDescribed(new Map(described).set(name, parameter))}
      />
      <Field
        label="Output schema"
        optional
        hint="A JSON Schema. The answer then comes as data, and one that does not fit is an error."
        error={schemaError ?? problem('outputSchema')}
      >
        <Textarea
          mono
          name="outputSchema"
          placeholder={SCHEMA_EXAMPLE}
          defaultValue={spec?.outputSchema && JSON.stringify(spec.outputSchema, undefined, 2)}
        />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Longest answer, in tokens" optional error={problem('maxOutputTokens')}>
          <Input
            type="number"
            name="maxOutputTokens"
            min={16}
            placeholder="4096"
            defaultValue={spec?.maxOutputTokens}
          />
        </Field>
        <Field label="Temperature" optional error={problem('temperature')}>
          <Input
            type="number"
            name="temperature"
            min={0}
            max={2}
            step="any"
            placeholder="The model's own"
            defaultValue={spec?.temperature}
          />
        </Field>
      </div>
      {footer}
    </Form>
  );
}
