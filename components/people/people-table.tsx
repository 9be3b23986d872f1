'use client';

import type { ReactNode } from 'react';
import { usePerson, type Item } from '@/components/bridge';
import { Avatar, Badge, DataTable, RelativeTime } from '@/components/ui';
import { PersonMenu } from './person-menu';
import { RoleSelect } from './role-select';
import { ROLE_WORDS } from './role-words';

interface PeopleTableProps {
  people: Item<'listPeople'>[];
  partial: boolean;
  footer: ReactNode;
}

export function PeopleTable({ people, partial, footer }: PeopleTableProps) {
  const me = usePerson();
  const manages = me.can('admin');
  return (
    <DataTable
      label="People"
      rows={people}
      rowKey={(person) => person.id}
      partial={partial}
      footer={footer}
      columns={[
        {
          header: 'Person',
          sortBy: (row) => row.name,
          cell: (person) => (
            <div className="flex items-center gap-3">
              <span className="max-sm:hidden">
                <Avatar name={person.name} />
              </span>
              <div className="wrap-anywhere">
                <p className="flex items-center gap-2 font-medium">
                  {person.name}
                  {person.id === me.id && <Badge>You</Badge>}
                </p>
                <p className="text-xs text-muted">{person.email}</p>
              </div>
            </div>
          ),
        },
        {
          header: 'Role',
          sortBy: (row) => row.role,
          cell: (person) => (manages ? <RoleSelect person={person} /> : ROLE_WORDS[person.role].label),
        },
        {
          header: 'Last signed in',
          sortBy: (row) => row.lastSignInAt,
          secondary: true,
          className: 'text-muted',
          cell: (person) => (person.lastSignInAt ? <RelativeTime at={person.lastSignInAt} /> : 'Never'),
        },
        {
          header: 'Actions',
          hideHeader: true,
          align: 'right',
          cell: (person) => manages && <PersonMenu person={person} />,
        },
      ]}
    />
  );
}
