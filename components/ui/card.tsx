import type { ReactNode } from 'react';
import { cn } from './cn';

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  footer?: ReactNode;
  /** No padding around the children: for a table or a list. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, footer, flush, className, children }: CardProps) {
  return (
    <section
      className={cn('min-w-0 rounded-xl border bg-surface shadow-card', flush && 'overflow-clip', className)}
    >
      {title && (
        <header className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 py-4 sm:px-5">
          <div className="min-w-0 flex-1 basis-56">
            <h2 className="font-semibold">{title}</h2>
            {description && <p className="mt-0.5 max-w-2xl text-muted">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </header>
      )}
      {children && (
        <div
          className={
            flush
              ? cn(
                  '*:data-frame:rounded-none *:data-frame:border-0 *:data-frame:shadow-none *:[[role=alert]]:m-4',
                  title && 'border-t',
                )
              : cn('p-4 sm:p-5', title && 'pt-0 sm:pt-0')
          }
        >
          {children}
        </div>
      )}
      {footer && (
        <footer className="flex flex-wrap items-center justify-end gap-2 border-t px-4 py-3 sm:px-5">
          {footer}
        </footer>
      )}
    </section>
  );
}

/** A page of settings cards, kept to a width at which forms read well. */
export function SettingsColumn({ children }: { children: ReactNode }) {
  return <div className="flex max-w-3xl flex-col gap-5">{children}</div>;
}
