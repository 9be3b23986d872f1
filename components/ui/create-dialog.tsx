'use client';

import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactElement, ReactNode } from 'react';
import type { ErrorBody } from '@/lib/rules/errors';
import { Button } from './button';
import { Dialog, DialogCancel } from './dialog';
import { Actions, Form } from './form';
import { ErrorNotice } from './notice';

interface CreateDialogProps {
  title: string;
  description?: string;
  trigger: ReactElement;
  submitLabel: string;
  /** `?new=true` opens the dialog, for links from elsewhere. This gives the parameter another name. */
  openParameter?: string;
  /** The `useChange` that `onSubmit` runs, with `inline`. */
  change: { pending: boolean; data: unknown; error: ErrorBody | undefined; reset(): void };
  onSubmit: (text: (name: string) => string) => Promise<{ ok: boolean }>;
  /** The change has `goTo`, so the dialog stays until the new page is there. */
  leaves?: boolean;
  /** The fields that show their own error. Any other error is shown below the form. */
  fieldNames: string[];
  children: ReactNode;
}

/** A button, and the short form behind it that makes one new thing. */
export function CreateDialog({
  submitLabel,
  openParameter = 'new',
  change,
  onSubmit,
  leaves,
  fieldNames,
  children,
  ...dialog
}: CreateDialogProps) {
  const [open, setOpen] = useQueryState(openParameter, parseAsBoolean.withDefault(false));
  const shownAtField = fieldNames.some((name) => change.error?.fields?.[name]);

  function onOpenChange(next: boolean) {
    if (change.error) change.reset();
    void setOpen(next);
  }

  async function submit(text: (name: string) => string) {
    if ((await onSubmit(text)).ok && !leaves) await setOpen(false);
  }

  return (
    <Dialog {...dialog} open={open} onOpenChange={onOpenChange}>
      <Form onSubmit={submit}>
        {children}
        {!shownAtField && <ErrorNotice error={change.error} />}
        <Actions>
          <DialogCancel />
          <Button type="submit" variant="primary" loading={change.pending || Boolean(change.data)}>
            {submitLabel}
          </Button>
        </Actions>
      </Form>
    </Dialog>
  );
}
