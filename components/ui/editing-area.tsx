import type { ComponentProps } from 'react';
import { cn } from './cn';
import type { Explained } from './disabled';
import { Notice } from './notice';

/** Disables every control inside it at once, and says why above them. */
export function EditingArea({
  disabledReason,
  className,
  children,
  ...props
}: Omit<ComponentProps<'fieldset'>, 'disabled'> & Explained) {
  return (
    <fieldset
      disabled={Boolean(disabledReason)}
      className={cn('flex min-w-0 flex-col gap-4', className)}
      {...props}
    >
      {disabledReason && <Notice>{disabledReason}</Notice>}
      {children}
    </fieldset>
  );
}
