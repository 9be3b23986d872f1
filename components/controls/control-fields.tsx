'use client';

import { type Data, usePerson } from '@/components/bridge';
import { Button, Field, Form, Input, Switch } from '@/components/ui';
import type { ControlName } from '@/lib/rules/controls';
import type { ErrorBody } from '@/lib/rules/errors';

export type ControlsView = Data<'getOrganisationControls'>;

interface ControlProps<Name extends ControlName, Value> {
  name: Name;
  label: string;
  hint: string;
  state: ControlsView;
  /** The `useChange` that saves it. */
  change: { input?: Partial<Record<Name, Value>> | undefined; error?: ErrorBody | undefined };
  onChange: (value: Value) => void;
}

export function ControlSwitch<Name extends ControlName>({
  name,
  label,
  hint,
  state,
  change,
  onChange,
}: ControlProps<Name, boolean>) {
  const { needs } = usePerson();
  const adminsOnly = state.setByAdmin[name] !== undefined;
  return (
    <Switch
      label={label}
      hint={adminsOnly ? `${hint} An admin switched it on, so only an admin can switch it off.` : hint}
      checked={change.input?.[name] ?? state.controls[name] !== undefined}
      disabledReason={needs(adminsOnly ? 'admin' : 'operator')}
      onCheckedChange={onChange}
    />
  );
}

export function LimitForm<Name extends ControlName>({
  name,
  label,
  hint,
  state,
  change,
  onChange,
}: ControlProps<Name, number | null>) {
  const blocked = usePerson().needs('operator');
  const bound = state.setByAdmin[name];
  const saved = String(state.controls[name] ?? '');
  return (
    <Form aria-label={label} onSubmit={(text) => onChange(text(name) === '' ? null : Number(text(name)))}>
      <Field
        label={label}
        hint={bound ? `${hint} Only an admin can raise it above ${bound}.` : hint}
        error={change.error?.fields?.[name] ?? change.error?.message}
      >
        <div className="flex gap-2">
          <Input
            key={saved}
            name={name}
            type="number"
            min={1}
            placeholder="No limit"
            className="w-32"
            defaultValue={saved}
            readOnly={Boolean(blocked)}
          />
          <Button type="submit" loading={change.input?.[name] !== undefined} disabledReason={blocked}>
            Set limit
          </Button>
        </div>
      </Field>
    </Form>
  );
}
