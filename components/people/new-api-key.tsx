'use client';

import { Plus } from 'lucide-react';
import { useChange } from '@/components/bridge';
import { Button, CreateDialog, Field, Input, SecretDialog } from '@/components/ui';

export function NewApiKey() {
  const create = useChange('createApiKey', { inline: true });
  return (
    <>
      <CreateDialog
        trigger={
          <Button variant="primary">
            <Plus />
            New API key
          </Button>
        }
        title="New API key"
        submitLabel="Make the key"
        change={create}
        fieldNames={['name']}
        onSubmit={(text) => create.run({ name: text('name') })}
      >
        <Field label="Name" hint="Where you will use it." error={create.fields.name}>
          <Input name="name" autoComplete="off" required placeholder="Deploy script" />
        </Field>
      </CreateDialog>
      <SecretDialog title="Your API key" secret={create.data?.key} onClose={create.reset} />
    </>
  );
}
