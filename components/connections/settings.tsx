'use client';

import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChange, usePerson } from '@/components/bridge';
import {
  Button,
  ButtonLink,
  Card,
  Code,
  ConfirmDialog,
  NamingCard,
  SettingsColumn,
  Switch,
} from '@/components/ui';
import { AgentsAffected } from './agents-affected';
import type { Connection } from './connection-header';

export function ConnectionSettings({
  connection,
  children,
}: {
  connection: Connection;
  children: ReactNode;
}) {
  const { slug, name } = connection;
  const blocked = usePerson().needs('operator');
  const save = useChange('updateConnection', { success: 'Saved', inline: true });
  const labels = useChange('updateConnection');
  const remove = useChange('deleteConnection', {
    success: `${name} deleted`,
    inline: true,
    goTo: () => '/connections',
  });
  const setUpAgain = blocked ? (
    <Button disabledReason={blocked}>Set this up again</Button>
  ) : (
    <ButtonLink href={`/connections/${slug}/settings/setup`}>Set this up again</ButtonLink>
  );
  const deletion = (
    <ConfirmDialog
      danger
      title={`Delete ${name}?`}
      description="Its credential and operations are deleted, and every agent loses them at once. This cannot be undone."
      typeToConfirm={slug}
      confirmLabel="Delete connection"
      onConfirm={() => remove.run({ slug })}
      trigger={<Button disabledReason={blocked}>Delete connection</Button>}
    >
      <AgentsAffected agents={connection.agents} />
    </ConfirmDialog>
  );

  return (
    <SettingsColumn>
      <NamingCard
        naming={connection}
        hint="Renaming changes no tool name that an agent sees."
        change={save}
        onSave={(naming) => save.start({ slug, ...naming })}
        disabledReason={blocked}
      />
      <Card
        title="Address and credential"
        description="New ones are proved before they replace these. If that fails, these keep working."
        actions={setUpAgain}
      >
        <p className="flex items-center gap-2">
          <Lock role="img" aria-label="Locked" className="text-muted" />
          <Code>{connection.address}</Code>
        </p>
      </Card>
      <Card>
        <Switch
          label="Send attribution labels to this server"
          hint="Each call then carries the labels that the caller's backend set on its session or run. Off, no label leaves."
          checked={labels.input?.sendLabels ?? connection.sendLabels}
          disabledReason={blocked}
          onCheckedChange={(sendLabels) => labels.start({ slug, sendLabels })}
        />
      </Card>
      {children}
      <Card
        title="Delete"
        description="Its calls stay in Activity. To stop it for a while, switch it off on Overview instead."
        actions={deletion}
      />
    </SettingsColumn>
  );
}
