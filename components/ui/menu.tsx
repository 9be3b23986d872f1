'use client';

import { Ellipsis } from 'lucide-react';
import { DropdownMenu as Radix } from 'radix-ui';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { Button } from './button';
import { cn } from './cn';
import { DISABLED, type Explained } from './disabled';
import { Tooltip } from './tooltip';

interface MenuProps {
  /** Names the "…" button that opens the menu when there is no `trigger`. */
  label?: string;
  trigger?: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ label = 'More actions', trigger, align = 'end', children }: MenuProps) {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>
        {trigger ?? (
          <Button variant="ghost" size="icon" aria-label={label}>
            <Ellipsis />
          </Button>
        )}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="max-h-(--radix-dropdown-menu-content-available-height) min-w-48 overflow-y-auto overlay-panel p-1"
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** Takes `onSelect`, or `asChild` around a link. */
export function MenuItem({
  danger,
  disabledReason,
  className,
  ...props
}: Omit<ComponentProps<typeof Radix.Item>, 'disabled'> & Explained & { danger?: boolean }) {
  return (
    <Tooltip content={disabledReason}>
      <Radix.Item
        className={cn(
          'flex min-h-8 cursor-pointer items-center gap-2 rounded-lg px-2.5 outline-none aria-disabled:cursor-not-allowed aria-disabled:opacity-60 data-highlighted:bg-sunken',
          danger ? 'text-danger' : '[&>svg]:text-muted',
          className,
        )}
        {...props}
        {...(disabledReason && DISABLED)}
      />
    </Tooltip>
  );
}

export function MenuLabel({ children }: { children: ReactNode }) {
  return <Radix.Label className="px-2.5 py-1.5 text-xs text-muted">{children}</Radix.Label>;
}

export function MenuSeparator() {
  return <Radix.Separator className="-mx-1 my-1 h-px bg-line" />;
}
