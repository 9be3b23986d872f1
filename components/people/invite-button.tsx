'use client';

import { UserPlus } from 'lucide-react';
import { useState } from 'react';
import { useChange, usePerson } from '@/components/bridge';
import { Button, CreateDialog, Field, Input, SecretDialog, Select } from '@/components/ui';
import type { Role } from '@/lib/rules/roles';
import { ROLE_WORDS, RoleOptions } from './role-words';

export function InviteButton() {
  const { needs } = usePerson();
  const [role, setRole] = useState<Role>('viewer');
  const invite = useChange('invitePerson', { inline: true });
  return (
    <>
      <CreateDialog
        trigger={
          <Button variant="primary" disabledReason={needs('admin')} onClick={() => setRole('viewer')}>
            <UserPlus /> Invite
          </Button>
        }
        title="Invite a person"
        description="You get a link to send them. Permitry sends no email."
        openParameter="invite"
        submitLabel="Make the link"
        change={invite}
        fieldNames={['email']}
        onSubmit={(text) => invite.run({ email: text('email'), role })}
      >
        <Field label="Email" error={invite.fields.email}>
          <Input name="email" type="email" autoComplete="off" required placeholder="name@example.com" />
        </Field>
        <Field label="Role" hint={ROLE_WORDS[role].may}>
          <Select value={role} onChange={(event) => setRole(event.target.value as Role)}>
            <RoleOptions />
          </Select>
        </Field>
      </CreateDialog>
      <SecretDialog
        title="Send them this link"
        description="It works once, for 7 days, and is shown only now."
        secret={invite.data?.link}
        onClose={invite.reset}
      />
    </>
  );
}
