'use client';

import { Plus } from 'lucide-react';
import { useChange, usePerson } from '@/components/bridge';
import { Button, CreateDialog, Field, Input, Textarea } from '@/components/ui';

export function NewFunction() {
  const create = useChange('createFunction', { inline: true, goTo: ({ slug }) => `/functions/${slug}` });
  const { needs } = usePerson();
  return (
    <CreateDialog
      leaves
      title="New function"
      description="Next you assign its operations and write it."
      submitLabel="Make the function"
      change={create}
      fieldNames={['name']}
      trigger={
        <Button variant="primary" disabledReason={needs('operator')}>
          <Plus /> New function
        </Button>
      }
      onSubmit={(text) => create.run({ name: text('name'), description: text('description') })}
    >
      <Field
        label="Name"
        hint="Its tool name is made from this, and never changes."
        error={create.fields.name}
      >
        <Input name="name" required maxLength={100} placeholder="Find overdue invoices" />
      </Field>
      <Field label="Description" hint="It tells the model when to call the function.">
        <Textarea name="description" required />
      </Field>
    </CreateDialog>
  );
}
