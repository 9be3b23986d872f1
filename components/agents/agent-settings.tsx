'use client';

import type { ReactNode } from 'react';
import { type Data, type Item, useChange, usePerson } from '@/components/bridge';
import { Button, Card, Checkbox, ConfirmDialog, NamingCard, SettingsColumn, Switch } from '@/components/ui';

export function AgentSettings({
  agent,
  viewers,
  children,
}: {
  agent: Data<'getAgent'>;
  viewers: Item<'listPeople'>[];
  children: ReactNode;
}) {
  const { slug, members } = agent;
  const rename = useChange('updateAgent', { inline: true, success: 'Saved' });
  const update = useChange('updateAgent', {
    success: ({ endedKeys }) => (endedKeys > 0 ? `Saved. Keys ended: ${endedKeys}` : 'Saved'),
  });
  const remove = useChange('deleteAgent', { inline: true, success: 'Agent deleted', goTo: () => '/agents' });
  const readOnly = usePerson().needs('operator');
  const locked = readOnly ?? (update.pending && 'Saving…');
  return (
    <SettingsColumn>
      <NamingCard
        naming={agent}
        hint="Its keys keep working when you rename it."
        change={rename}
        onSave={(naming) => rename.start({ slug, ...naming })}
        disabledReason={readOnly}
      />
      {children}
      <Card
        title="Tool search"
        description="For an agent with more tools than its model should read at once."
      >
        <Switch
          label="Let the agent search its tools"
          hint="It lists four tools (search, describe, call a read, call a write) in place of all of them. The same checks apply."
          checked={agent.toolSearch}
          disabledReason={locked}
          onCheckedChange={(toolSearch) => update.start({ slug, toolSearch })}
        />
      </Card>
      <Card
        title="Who can make their own key"
        description="Operators and admins always can. Closing the agent to a viewer ends that viewer’s keys."
      >
        <div className="flex flex-col gap-3">
          <Switch
            label="Open to everyone"
            checked={agent.openToEveryone}
            disabledReason={locked}
            onCheckedChange={(openToEveryone) => update.start({ slug, openToEveryone })}
          />
          {!agent.openToEveryone &&
            viewers.map(({ id, name, email }) => (
              <Checkbox
                key={id}
                label={name}
                hint={email}
                checked={members.includes(id)}
                disabledReason={locked}
                onCheckedChange={(checked) =>
                  update.start({
                    slug,
                    members: checked ? [...members, id] : members.filter((member) => member !== id),
                  })
                }
              />
            ))}
        </div>
      </Card>
      <Card
        title="Delete"
        description="Its versions and keys go with it. Its calls stay in Activity."
        actions={
          <ConfirmDialog
            danger
            title={`Delete ${agent.name}?`}
            description="Every client that uses one of its keys stops working."
            typeToConfirm={slug}
            confirmLabel="Delete agent"
            trigger={<Button disabledReason={readOnly}>Delete agent</Button>}
            onConfirm={() => remove.run({ slug })}
          />
        }
      />
    </SettingsColumn>
  );
}
