'use client';

import { Tooltip as Radix } from 'radix-ui';
import { useState, type ReactElement, type ReactNode } from 'react';

/** The child stays mounted while `content` comes and goes, so it keeps the focus. */
export function Tooltip({ content, children }: { content: ReactNode; children: ReactElement }) {
  const [open, setOpen] = useState(false);
  const show = (wanted: boolean) => setOpen(wanted && Boolean(content));
  return (
    <Radix.Root open={open && Boolean(content)} onOpenChange={show}>
      {/* A finger cannot hover, so a press that the control turned down shows the reason too. */}
      <Radix.Trigger asChild onClick={(event) => show(event.defaultPrevented)}>
        {children}
      </Radix.Trigger>
      {content && (
        <Radix.Portal>
          <Radix.Content
            sideOffset={6}
            collisionPadding={8}
            className="z-60 max-w-72 rounded-md bg-ink px-2.5 py-1.5 text-xs text-canvas"
          >
            {content}
          </Radix.Content>
        </Radix.Portal>
      )}
    </Radix.Root>
  );
}
