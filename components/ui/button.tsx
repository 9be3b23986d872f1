'use client';

import { cva, type VariantProps } from 'class-variance-authority';
import { LoaderCircle } from 'lucide-react';
import type { ComponentProps } from 'react';
import { cn } from './cn';
import { DISABLED, type Explained } from './disabled';
import { Tooltip } from './tooltip';
import { PageLink } from './page-link';

const buttonStyle = cva(
  'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap select-none disabled:opacity-50 aria-disabled:cursor-not-allowed aria-disabled:opacity-60',
  {
    variants: {
      variant: {
        primary: 'bg-accent-solid text-white shadow-card hover:brightness-110',
        secondary: 'border border-line-strong bg-surface text-ink shadow-card hover:bg-sunken',
        ghost: 'text-muted hover:bg-sunken hover:text-ink',
        danger: 'bg-danger-solid text-white shadow-card hover:brightness-110',
      },
      size: { sm: 'h-7 px-2.5 text-xs', md: 'h-8.5 px-3 text-sm', icon: 'size-7' },
    },
    defaultVariants: { variant: 'secondary', size: 'md' },
  },
);

type Look = VariantProps<typeof buttonStyle>;

export interface ButtonProps extends Omit<ComponentProps<'button'>, 'disabled'>, Look, Explained {
  loading?: boolean;
}

export function Button({
  variant,
  size,
  loading,
  disabledReason,
  className,
  children,
  ...props
}: ButtonProps) {
  return (
    <Tooltip content={disabledReason}>
      <button
        type="button"
        aria-busy={loading || undefined}
        className={cn(buttonStyle({ variant, size }), loading && '[&>svg~svg]:hidden', className)}
        {...props}
        {...((loading || disabledReason) && DISABLED)}
      >
        {loading && <LoaderCircle className="animate-spin" />}
        {children}
      </button>
    </Tooltip>
  );
}

export function ButtonLink({ variant, size, className, ...props }: ComponentProps<typeof PageLink> & Look) {
  return <PageLink className={cn(buttonStyle({ variant, size }), className)} {...props} />;
}
