'use client';

import type { ReactNode } from 'react';
import { type Data, type InputOf, useChange, useLive } from '@/components/bridge';
import { Actions, Button, Dialog, DialogCancel, ErrorNotice, SkeletonRows } from '@/components/ui';
import type { OperationEditorProps } from './contract';

type Draft = Omit<InputOf<'registerOperation'>, 'slug'>;

/** What a type's form gets from its dialog. */
export interface OperationForm {
  /** Absent while a new one is being written. */
  saved: Data<'getOperation'> | undefined;
  /** `access` counts only for a new one. */
  save: (draft: Draft) => void;
  /** What is wrong with each field, by dotted path. */
  fields: Record<string, string>;
  /** The failure and the buttons, which end the form. */
  footer: ReactNode;
}

interface OperationDialogProps extends OperationEditorProps {
  /** What this type calls one: "Statement". */
  noun: string;
  /** The title for a new one. */
  newTitle: string;
  description?: string;
  children: (form: OperationForm) => ReactNode;
}

/** Loads, registers and edits an operation. The type draws only its own fields. */
export function OperationDialog({
  connection,
  operationId,
  onClose,
  noun,
  newTitle,
  description,
  children,
}: OperationDialogProps) {
  const loaded = useLive('getOperation', { id: operationId ?? '' }, { enabled: operationId !== undefined });
  const register = useChange('registerOperation', {
    inline: true,
    onSuccess: onClose,
    success: `${noun} added. It is switched off until you enable it.`,
  });
  const edit = useChange('editOperation', { inline: true, onSuccess: onClose, success: `${noun} saved` });
  const saved = loaded.data;
  const { error, fields, pending } = saved ? edit : register;
  // A form takes its values once, so it must not start from a copy in the cache.
  const ready = operationId === undefined || (saved && loaded.isFetchedAfterMount);

  function save({ name, access, ...rest }: Draft) {
    if (saved) edit.start({ id: saved.id, ...rest, ...(name !== saved.name && { name }) });
    else register.start({ slug: connection.slug, name, access, ...rest });
  }

  // It stays in view: these forms are taller than a laptop's screen.
  const footer = (
    <div className="sticky -bottom-5 -mx-5 -mb-5 flex flex-col gap-2 border-t bg-surface px-5 pt-2 pb-3">
      <ErrorNotice error={error} />
      <Actions>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={pending}>
          Save
        </Button>
      </Actions>
    </div>
  );
  return (
    <Dialog
      open
      wide
      onOpenChange={onClose}
      title={operationId ? `Edit the ${noun.toLowerCase()}` : newTitle}
      description={description}
    >
      <ErrorNotice error={loaded.error} />
      {ready ? children({ saved, save, fields, footer }) : !loaded.error && <SkeletonRows />}
    </Dialog>
  );
}
