'use client';

import { useState } from 'react';
import { useChange, usePerson, type Item } from '@/components/bridge';
import { ConfirmDialog, DescriptionList, Notice, Select } from '@/components/ui';
import { hasRole, type Role, ROLES } from '@/lib/rules/roles';
import { ROLE_WORDS, RoleOptions } from './role-words';

export function RoleSelect({ person }: { person: Item<'listPeople'> }) {
  const me = usePerson();
  const [chosen, setChosen] = useState<Role>();
  const change = useChange('changeRole', { success: 'Role changed', inline: true });
  const role = chosen ?? person.role;
  return (
    <>
      <Select
        compact
        className="w-26"
        aria-label={`Role of ${person.email}`}
        value={role}
        onChange={(event) => setChosen(event.target.value as Role)}
      >
        <RoleOptions />
      </Select>
      <ConfirmDialog
        open={chosen !== undefined}
        onOpenChange={() => setChosen(undefined)}
        title={`Change the role of ${person.name} to ${ROLE_WORDS[role].label}?`}
        description={`It applies from their next request.${role === 'viewer' ? ' Their keys end for every agent that is not opened to them.' : ''}`}
        confirmLabel="Change role"
        onConfirm={() => change.run({ id: person.id, role })}
      >
        <DescriptionList
          items={ROLES.filter((each) => hasRole(role, each)).map((each) => ({
            label: ROLE_WORDS[each].label,
            value: ROLE_WORDS[each].may,
          }))}
        />
        {person.id === me.id && (
          <Notice tone="warn">This is you. Only another admin can make you an admin again.</Notice>
        )}
      </ConfirmDialog>
    </>
  );
}
