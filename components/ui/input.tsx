'use client';

import { ChevronDown, Search } from 'lucide-react';
import type { ComponentProps, KeyboardEvent } from 'react';
import { cn } from './cn';
import { DISABLED, type Explained } from './disabled';
import { useFieldControl } from './field';
import { Tooltip } from './tooltip';

const CONTROL =
  'w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-sm text-ink shadow-card placeholder:text-muted/80 focus-visible:-outline-offset-1 disabled:bg-sunken disabled:text-muted aria-disabled:cursor-not-allowed aria-disabled:bg-sunken aria-disabled:text-muted aria-invalid:border-danger';

interface Mono {
  /** For addresses, keys and code. */
  mono?: boolean;
}

export function Input({ className, mono, ...props }: ComponentProps<'input'> & Mono) {
  return (
    <input
      {...useFieldControl()}
      spellCheck={mono ? false : undefined}
      className={cn(CONTROL, 'h-8.5 read-only:bg-sunken', mono && 'font-mono text-xs', className)}
      {...props}
    />
  );
}

export function Textarea({ className, mono, ...props }: ComponentProps<'textarea'> & Mono) {
  return (
    <textarea
      {...useFieldControl()}
      rows={3}
      spellCheck={mono ? false : undefined}
      className={cn(CONTROL, 'py-2 read-only:bg-sunken', mono && 'font-mono text-xs/5', className)}
      {...props}
    />
  );
}

/** A select has no read-only state, so the presses that would open or change it are turned down. */
const LOCKED_SELECT = {
  ...DISABLED,
  onMouseDown: DISABLED.onClick,
  onKeyDown(event: KeyboardEvent) {
    if (/^(.|Enter|Arrow.+|Page.+|Home|End)$/.test(event.key) && !event.ctrlKey && !event.metaKey)
      event.preventDefault();
  },
  onChange() {},
};

/** The browser's own select, with `<option>` children. `className` sizes it. */
export function Select({
  className,
  compact,
  disabledReason,
  ...props
}: ComponentProps<'select'> & Explained & { compact?: boolean }) {
  return (
    <span className={cn('relative inline-flex min-w-0 items-center', className)}>
      <Tooltip content={disabledReason}>
        <select
          {...useFieldControl()}
          className={cn(CONTROL, 'appearance-none truncate pr-7', compact ? 'h-7 text-xs' : 'h-8.5')}
          {...props}
          {...(disabledReason && LOCKED_SELECT)}
        />
      </Tooltip>
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-muted" />
    </span>
  );
}

export function SearchInput({ label, className, ...props }: ComponentProps<'input'> & { label: string }) {
  return (
    <span className={cn('relative inline-flex w-full items-center sm:w-64', className)}>
      <Search className="pointer-events-none absolute left-2.5 text-muted" />
      <Input type="search" aria-label={label} placeholder={label} className="pl-8" {...props} />
    </span>
  );
}
