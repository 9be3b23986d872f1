import type { ComponentProps } from 'react';
import { Button, Code, type Column, ConfirmDialog, RelativeTime } from '@/components/ui';

interface Key {
  id: string;
  name: string;
  keyStart: string;
  createdAt: string;
}

interface Ending {
  verb: string;
  consequence: string;
  run: (id: string) => ReturnType<ComponentProps<typeof ConfirmDialog>['onConfirm']>;
}

/** The columns of a list of keys, an agent's or a person's, with the button that ends one. */
export function keyColumns<Row extends Key>(ending: Ending, ...more: Column<Row>[]): Column<Row>[] {
  return [
    {
      header: 'Name',
      className: 'font-medium wrap-anywhere',
      cell: ({ name }) => name,
      sortBy: ({ name }) => name,
    },
    {
      header: 'Key',
      secondary: true,
      cell: ({ keyStart }) => <Code className="whitespace-nowrap">{keyStart}…</Code>,
    },
    ...more,
    {
      header: 'Made',
      secondary: true,
      className: 'text-muted',
      cell: ({ createdAt }) => <RelativeTime at={createdAt} />,
      sortBy: ({ createdAt }) => createdAt,
    },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'right',
      cell: ({ id, name }) => (
        <ConfirmDialog
          danger
          title={`${ending.verb} ${name}?`}
          description={ending.consequence}
          confirmLabel={`${ending.verb} the key`}
          trigger={<Button size="sm">{ending.verb}</Button>}
          onConfirm={() => ending.run(id)}
        />
      ),
    },
  ];
}
