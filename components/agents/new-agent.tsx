'use client';

import { Plus } from 'lucide-react';
import { useChange, usePerson } from '@/components/bridge';
import { Button, counted, CreateDialog, Field, Input, Textarea } from '@/components/ui';

/** Its draft starts with `operations`. */
export function NewAgent({ operations = [] }: { operations?: string[] }) {
  const create = useChange('createAgent', { inline: true, goTo: ({ slug }) => `/agents/${slug}` });
  const { needs } = usePerson();
  return (
    <CreateDialog
      leaves
      title="New agent"
      description={
        operations.length > 0
          ? `Its draft starts with ${counted(operations.length, 'tool')}. Next you look that over and activate it.`
          : 'Next you choose what it may use.'
      }
      submitLabel="Make the agent"
      change={create}
      fieldNames={['name']}
      trigger={
        <Button variant="primary" disabledReason={needs('operator')}>
          <Plus /> New agent
        </Button>
      }
      onSubmit={(text) => create.run({ name: text('name'), description: text('description'), operations })}
    >
      <Field label="Name" error={create.fields.name}>
        <Input name="name" required maxLength={100} placeholder="Support assistant" />
      </Field>
      <Field label="Description" optional>
        <Textarea name="description" maxLength={2000} />
      </Field>
    </CreateDialog>
  );
}
