'use client';

import { KeyRound } from 'lucide-react';
import { type Data, type Item, useChange, useLivePages, usePerson } from '@/components/bridge';
import { keyColumns } from '@/components/people/key-columns';
import {
  Button,
  Card,
  Checkbox,
  CreateDialog,
  EmptyState,
  Field,
  Input,
  PagedTable,
  SecretDialog,
} from '@/components/ui';
import { ConnectPanel } from './connect-panel';

function NewKey({ agent }: { agent: Data<'getAgent'> }) {
  const create = useChange('createAgentKey', { inline: true });
  const { can } = usePerson();
  return (
    <>
      <CreateDialog
        title="New key"
        description="It is yours: the audit names you, and it ends when you leave."
        submitLabel="Make the key"
        change={create}
        fieldNames={['name']}
        trigger={
          <Button
            variant="primary"
            disabledReason={agent.openToYou ? undefined : 'This agent is not opened to you. Ask an operator.'}
          >
            <KeyRound /> New key
          </Button>
        }
        onSubmit={(text) =>
          create.run({ slug: agent.slug, name: text('name') || undefined, service: text('service') !== '' })
        }
      >
        <Field label="Name" optional hint="Where you will use it." error={create.fields.name}>
          <Input name="name" maxLength={60} placeholder="Laptop" />
        </Field>
        {can('admin') && (
          <Checkbox
            name="service"
            label="Service key"
            hint="For a backend. It belongs to no person and outlives you."
          />
        )}
      </CreateDialog>
      <SecretDialog wide title="Your agent key" secret={create.data?.key} onClose={create.reset}>
        <ConnectPanel agent={agent} agentKey={create.data?.key} />
      </SecretDialog>
    </>
  );
}

export function Keys({ agent }: { agent: Data<'getAgent'> }) {
  const { slug } = agent;
  const pages = useLivePages('listAgentKeys', { slug });
  const seesAll = usePerson().can('operator');
  const remove = useChange('removeAgentKey', { inline: true, success: 'Key removed' });
  return (
    <Card
      flush
      title="Keys"
      description="A key is shown once, when it is made."
      actions={<NewKey agent={agent} />}
    >
      <PagedTable
        label="Keys"
        pages={pages}
        rowKey={(key) => key.id}
        empty={
          <EmptyState title={seesAll ? 'No keys yet' : 'You have no key for this agent'} manual="agents#keys">
            A client needs one to connect.
          </EmptyState>
        }
        columns={keyColumns<Item<'listAgentKeys'>>(
          {
            verb: 'Remove',
            consequence: 'The next call with this key, or with a session key made from it, is refused.',
            run: (id) => remove.run({ slug, id }),
          },
          {
            header: 'Belongs to',
            className: 'wrap-anywhere',
            cell: ({ owner }) => owner ?? 'Service key',
            sortBy: ({ owner }) => owner,
          },
        )}
      />
    </Card>
  );
}
