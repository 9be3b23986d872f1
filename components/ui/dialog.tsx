'use client';

import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { Button } from './button';
import { cn } from './cn';
import { returnFocus } from './focus-history';

/** Give `open` and `onOpenChange`, a `trigger`, or both. */
export interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  trigger?: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  wide?: boolean;
  children?: ReactNode;
}

export const BACKDROP = 'fixed inset-0 z-50 bg-black/35 dark:bg-black/60';

function Modal({
  title,
  description,
  trigger,
  open,
  onOpenChange,
  children,
  className,
}: DialogProps & { className: string }) {
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className={BACKDROP} />
        <Radix.Content
          className={cn('fixed flex flex-col overlay-panel', className)}
          {...(!description && { 'aria-describedby': undefined })}
          onCloseAutoFocus={returnFocus}
        >
          <header className="px-5 pt-5 pr-12 pb-3 wrap-anywhere">
            <Radix.Title className="text-base font-semibold tracking-tight">{title}</Radix.Title>
            {description && (
              <Radix.Description asChild>
                <div className="mt-1 text-muted">{description}</div>
              </Radix.Description>
            )}
          </header>
          <div className="flex min-h-0 flex-1 flex-col scroll-pb-20 gap-4 overflow-y-auto px-5 pt-1 pb-5 *:shrink-0">
            {children}
          </div>
          <Radix.Close asChild>
            <Button variant="ghost" size="icon" aria-label="Close" className="absolute top-4 right-4">
              <X />
            </Button>
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function Dialog(props: DialogProps) {
  return (
    <Modal
      {...props}
      className={cn(
        'inset-x-3 top-[8dvh] mx-auto max-h-[84dvh] animate-rise',
        props.wide ? 'max-w-3xl' : 'max-w-lg',
      )}
    />
  );
}

/** A panel at the side, for the detail of a row. */
export function Sheet(props: DialogProps) {
  return (
    <Modal
      {...props}
      className={cn('inset-2 ml-auto animate-slide', props.wide ? 'max-w-3xl' : 'max-w-xl')}
    />
  );
}

export function DialogCancel({ children = 'Cancel' }: { children?: ReactNode }) {
  return (
    <Radix.Close asChild>
      <Button>{children}</Button>
    </Radix.Close>
  );
}
