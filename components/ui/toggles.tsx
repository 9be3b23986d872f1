'use client';

import { RadioGroup, Switch as RadixSwitch } from 'radix-ui';
import { useId, type ComponentProps, type ReactNode } from 'react';
import { cn } from './cn';
import { DISABLED, type Explained } from './disabled';
import { useFieldControl } from './field';
import { Tooltip } from './tooltip';

/** Without a `label`, give the control an `aria-label`. */
interface Labelled {
  label?: ReactNode;
  hint?: ReactNode;
}

function WithLabel({
  label,
  hint,
  children,
}: Labelled & { children: (ids: { id?: string; 'aria-describedby'?: string }) => ReactNode }) {
  const id = useId();
  const field = useFieldControl();
  if (!label) return children(field);
  return (
    <span className="flex items-start gap-2">
      <span className="flex h-5 items-center">
        {children({ id, ...(Boolean(hint) && { 'aria-describedby': `${id}-hint` }) })}
      </span>
      <span className="flex min-w-0 flex-col gap-0.5 wrap-anywhere">
        <label htmlFor={id}>{label}</label>
        {hint && (
          <span id={`${id}-hint`} className="max-w-2xl text-xs text-muted">
            {hint}
          </span>
        )}
      </span>
    </span>
  );
}

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'disabled'>, Labelled, Explained {
  indeterminate?: boolean;
  onCheckedChange?: (checked: boolean) => void;
}

export function Checkbox({
  label,
  hint,
  indeterminate = false,
  onCheckedChange,
  disabledReason,
  className,
  ...props
}: CheckboxProps) {
  return (
    <WithLabel label={label} hint={hint}>
      {(ids) => (
        <Tooltip content={disabledReason}>
          <input
            type="checkbox"
            ref={(input) => {
              if (input) input.indeterminate = indeterminate;
            }}
            onChange={(event) => disabledReason || onCheckedChange?.(event.target.checked)}
            className={cn('tick', className)}
            {...ids}
            {...props}
            {...(disabledReason && DISABLED)}
          />
        </Tooltip>
      )}
    </WithLabel>
  );
}

export function Switch({
  label,
  hint,
  disabledReason,
  className,
  ...props
}: Omit<ComponentProps<typeof RadixSwitch.Root>, 'disabled'> & Labelled & Explained) {
  return (
    <WithLabel label={label} hint={hint}>
      {(ids) => (
        <Tooltip content={disabledReason}>
          <RadixSwitch.Root
            className={cn(
              'inline-flex h-4.5 w-8 shrink-0 items-center rounded-full bg-control p-0.5 align-middle transition-colors disabled:opacity-70 aria-checked:bg-accent-solid aria-disabled:cursor-not-allowed aria-disabled:opacity-70',
              className,
            )}
            {...ids}
            {...props}
            {...(disabledReason && DISABLED)}
          >
            <RadixSwitch.Thumb className="size-3.5 rounded-full bg-white transition-transform data-[state=checked]:translate-x-3.5" />
          </RadixSwitch.Root>
        </Tooltip>
      )}
    </WithLabel>
  );
}

interface SegmentedProps<Value extends string> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  options: readonly { value: Value; label: ReactNode }[];
}

export function Segmented<Value extends string>({ label, value, onChange, options }: SegmentedProps<Value>) {
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
      className="inline-flex w-fit max-w-full flex-wrap gap-0.5 rounded-lg bg-sunken p-0.75"
    >
      {options.map((option) => (
        <RadioGroup.Item
          key={option.value}
          value={option.value}
          className="inline-flex h-7 items-center gap-1.5 rounded-md px-2.5 text-xs font-medium whitespace-nowrap text-muted hover:text-ink data-[state=checked]:bg-surface data-[state=checked]:text-ink data-[state=checked]:ring data-[state=checked]:ring-line-strong"
        >
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
