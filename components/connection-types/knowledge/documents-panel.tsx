'use client';

import { FileText, Trash2 } from 'lucide-react';
import { useDeferredValue, useState } from 'react';
import { useChange, useLive, useLivePages, usePerson, type Item } from '@/components/bridge';
import {
  Button,
  Card,
  ConfirmDialog,
  EmptyState,
  FileDrop,
  PagedTable,
  RelativeTime,
  SearchInput,
} from '@/components/ui';
import { DOCUMENT_EXTENSIONS, DOCUMENT_KINDS } from '@/lib/rules/document-formats';
import { sizeText } from '@/lib/rules/size-text';
import type { SavedConnection } from '../contract';
import { UploadProgress } from './upload-progress';
import { useUploads } from './use-uploads';

export function DocumentsPanel({ connection: { slug } }: { connection: SavedConnection }) {
  const [search, setSearch] = useState('');
  const canChange = usePerson().can('operator');
  const base = useLive('listDocuments', { slug, limit: 1 });
  const documents = useLivePages('listDocuments', { slug, search: useDeferredValue(search), limit: 25 });
  const maxBytes = base.data?.maxDocumentBytes;
  const total = base.data?.totals.documents ?? 0;
  const { uploads, add, retry } = useUploads(slug, maxBytes ?? Infinity, () => {
    void base.refetch();
    void documents.refetch();
  });

  return (
    <Card
      title={total > 0 ? `Documents (${total.toLocaleString('en')})` : 'Documents'}
      description="An agent that has search or get_document can read all of them."
      actions={
        total > 0 && (
          <SearchInput
            label="Find by name"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        )
      }
      flush
    >
      {canChange && (
        <div className="flex flex-col gap-4 border-b p-4">
          <FileDrop
            multiple
            label="Drop files here, or choose them"
            hint={`${DOCUMENT_KINDS}${maxBytes ? `, up to ${sizeText(maxBytes)} each` : ''}. Upload a name again to replace it.`}
            accept={DOCUMENT_EXTENSIONS.join()}
            onFiles={add}
          />
          <UploadProgress uploads={uploads} onRetry={retry} />
        </div>
      )}
      <PagedTable
        label="Documents"
        pages={documents}
        rowKey={(row) => row.id}
        columns={[
          {
            header: 'Name',
            sortBy: (row) => row.name,
            cell: (row) => <span className="font-medium wrap-anywhere">{row.name}</span>,
          },
          {
            header: 'Pages',
            sortBy: (row) => row.pageCount,
            cell: (row) => row.pageCount,
            secondary: true,
            align: 'right',
          },
          {
            header: 'Size',
            sortBy: (row) => row.bytes,
            cell: (row) => sizeText(row.bytes),
            secondary: true,
            align: 'right',
          },
          {
            header: 'Added by',
            sortBy: (row) => row.uploadedBy,
            cell: (row) => row.uploadedBy,
            secondary: true,
          },
          {
            header: 'Added',
            sortBy: (row) => row.uploadedAt,
            cell: (row) => <RelativeTime at={row.uploadedAt} />,
          },
          {
            header: 'Delete',
            hideHeader: true,
            align: 'right',
            cell: (row) => canChange && <DeleteDocument slug={slug} document={row} />,
          },
        ]}
        empty={
          <EmptyState
            icon={<FileText />}
            manual="knowledge-base"
            title={search ? 'No document has that in its name' : 'No documents yet'}
          >
            {!search && 'Each file can be searched as soon as it is added.'}
          </EmptyState>
        }
      />
    </Card>
  );
}

function DeleteDocument({ slug, document }: { slug: string; document: Item<'listDocuments'> }) {
  const change = useChange('deleteDocument', { success: `${document.name} deleted`, inline: true });
  return (
    <ConfirmDialog
      danger
      title={`Delete ${document.name}?`}
      description="Agents stop finding it at once. To get it back, upload the file again."
      confirmLabel="Delete"
      onConfirm={() => change.run({ slug, id: document.id })}
      trigger={
        <Button variant="ghost" size="icon" aria-label={`Delete ${document.name}`}>
          <Trash2 />
        </Button>
      }
    />
  );
}
