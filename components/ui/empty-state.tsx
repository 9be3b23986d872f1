import { BookOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from './cn';
import { PageLink } from './page-link';

interface EmptyStateProps {
  icon?: ReactNode;
  title: string;
  /** What will be here and why it matters. */
  children?: ReactNode;
  action?: ReactNode;
  /** The page of the manual that explains it, such as `agents#keys`. */
  manual?: string;
}

export function EmptyState({ icon, title, children, action, manual }: EmptyStateProps) {
  return (
    <div
      data-frame
      className={cn(
        'flex flex-col items-center rounded-xl border bg-surface px-6 text-center shadow-card',
        icon ? 'py-12' : 'py-6',
      )}
    >
      {icon && (
        <div aria-hidden className="mb-4 flex w-52 flex-col gap-1.5 mask-b-from-45%">
          {[0, 1].map((row) => (
            <div key={row} className="flex items-center gap-2.5 rounded-lg border bg-canvas p-2">
              <span className="grid size-7 place-items-center rounded-md bg-accent-soft text-accent">
                {icon}
              </span>
              <span className="h-1.5 w-20 rounded-full bg-line-strong" />
              <span className="ml-auto h-1.5 w-6 rounded-full bg-line" />
            </div>
          ))}
        </div>
      )}
      <h2 className="text-base font-semibold tracking-tight">{title}</h2>
      {children && <div className="mt-1.5 max-w-md text-pretty text-muted">{children}</div>}
      {action && <div className="mt-5 flex flex-wrap justify-center gap-2">{action}</div>}
      {manual && (
        <PageLink href={`/manual/${manual}`} className="link mt-4 inline-flex items-center gap-1.5 text-xs">
          <BookOpen className="size-3.5" />
          Read about it in the manual
        </PageLink>
      )}
    </div>
  );
}
