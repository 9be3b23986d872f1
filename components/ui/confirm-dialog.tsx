'use client';

import { useState } from 'react';
import type { Result } from '@/components/bridge/types';
import type { ErrorBody } from '@/lib/rules/errors';
import { Button } from './button';
import { Dialog, DialogCancel, type DialogProps } from './dialog';
import { Field } from './field';
import { Actions, Form } from './form';
import { Input } from './input';
import { ErrorNotice } from './notice';

interface ConfirmDialogProps extends DialogProps {
  confirmLabel: string;
  danger?: boolean;
  /** Text that the person has to type first. */
  typeToConfirm?: string;
  /** Return the change's result: a failure keeps the dialog open and is shown in it. */
  onConfirm: () => Promise<Result<unknown> | void> | void;
}

export function ConfirmDialog({
  confirmLabel,
  danger,
  typeToConfirm,
  onConfirm,
  children,
  ...dialog
}: ConfirmDialogProps) {
  const [ownOpen, setOwnOpen] = useState(false);
  const [typed, setTyped] = useState('');
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<ErrorBody>();

  function setOpen(open: boolean) {
    setTyped('');
    setError(undefined);
    setOwnOpen(open);
    dialog.onOpenChange?.(open);
  }

  async function confirm() {
    setPending(true);
    const result = await onConfirm();
    setPending(false);
    if (result && !result.ok) setError(result.error);
    else setOpen(false);
  }

  return (
    <Dialog {...dialog} open={dialog.open ?? ownOpen} onOpenChange={setOpen}>
      <Form onSubmit={confirm}>
        {children}
        {typeToConfirm && (
          <Field
            label={
              <>
                Type <code className="wrap-anywhere">{typeToConfirm}</code> to confirm
              </>
            }
          >
            <Input mono autoComplete="off" value={typed} onChange={(event) => setTyped(event.target.value)} />
          </Field>
        )}
        <ErrorNotice error={error} />
        <Actions>
          <DialogCancel />
          <Button
            type="submit"
            variant={danger ? 'danger' : 'primary'}
            loading={pending}
            disabledReason={typeToConfirm && typed.trim() !== typeToConfirm && `Type ${typeToConfirm} first.`}
          >
            {confirmLabel}
          </Button>
        </Actions>
      </Form>
    </Dialog>
  );
}
