'use client';

import { useChange, usePerson } from '@/components/bridge';
import { Actions, Button, ErrorNotice, Field, Form, Input, Textarea } from '@/components/ui';

export interface Wording {
  /** What an operator wrote. */
  written: string;
  /** The system's own, which applies while nothing is written. */
  own: string;
}

interface DescriptionFormProps {
  id: string;
  /** Absent when only parameters are asked for. */
  description: Wording | undefined;
  parameters: (Wording & { name: string })[];
  /** Saving also ticks Available to agents, which needs every field. */
  makesAvailable?: boolean;
  onDone?: () => void;
}

export function DescriptionForm({
  id,
  description,
  parameters,
  makesAvailable,
  onDone,
}: DescriptionFormProps) {
  const save = useChange('updateOperation', {
    success: 'Descriptions saved',
    inline: true,
    onSuccess: onDone,
  });
  const person = usePerson();
  const hintFor = ({ own }: Wording) =>
    own.trim() ? `Without one of yours, agents read: ${own}` : 'Missing. Agents need one.';

  function submit(text: (name: string) => string) {
    const written = parameters.map(({ name }, index) => [name, text(`parameter-${index}`)] as const);
    return save.run({
      id,
      description: description && text('description'),
      parameterDescriptions: Object.fromEntries(written),
      ...(makesAvailable && { availableToAgents: true }),
    });
  }

  return (
    <Form onSubmit={submit}>
      {description && (
        <Field label="Description" hint={hintFor(description)} error={save.fields.description}>
          <Textarea required={makesAvailable} name="description" defaultValue={description.written} />
        </Field>
      )}
      {parameters.map((parameter, index) => (
        <Field
          key={parameter.name}
          label={
            <>
              Description of <code className="text-xs wrap-anywhere">{parameter.name}</code>
            </>
          }
          hint={hintFor(parameter)}
        >
          <Input required={makesAvailable} name={`parameter-${index}`} defaultValue={parameter.written} />
        </Field>
      ))}
      <ErrorNotice error={save.error} />
      <Actions>
        {onDone && <Button onClick={onDone}>Cancel</Button>}
        <Button
          type="submit"
          variant="primary"
          loading={save.pending}
          disabledReason={person.needs('operator')}
        >
          {makesAvailable ? 'Save and make available' : 'Save descriptions'}
        </Button>
      </Actions>
    </Form>
  );
}
