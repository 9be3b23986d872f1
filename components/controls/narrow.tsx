'use client';

import { Lock } from 'lucide-react';
import { useState } from 'react';
import { type Data, useChange, useLive, usePerson } from '@/components/bridge';
import {
  Actions,
  Button,
  Code,
  DialogCancel,
  ErrorNotice,
  Field,
  Form,
  Input,
  Select,
  SkeletonRows,
  Textarea,
} from '@/components/ui';
import { pathsInside, schemaAt } from '@/lib/rules/argument-paths';
import { messageOf } from '@/lib/rules/errors';
import { own } from '@/lib/rules/json';
import {
  type ArgumentRule,
  type ArgumentRules,
  describeRule,
  itemSchemaOf,
  typesOf,
} from '@/lib/rules/narrowing';
import type { JsonSchema, ObjectSchema } from '@/lib/rules/operation-definition';
import { type RuleKind, type RuleText, takesJson, toRule, toText } from './rule-text';

const KINDS: Record<RuleKind, string> = {
  any: 'The agent chooses',
  fixed: 'Fixed',
  label: 'From a session label',
  oneOf: 'One of a list',
  range: 'Within a range',
};

interface ArgumentProps {
  name: string;
  /** Missing when the rule has outlived its parameter. */
  schema: JsonSchema | undefined;
  text: RuleText;
  setByAdmin: ArgumentRule | undefined;
  problem: string | undefined;
  onChange: (text: RuleText) => void;
}

function Argument({ name, schema, text, setByAdmin, problem, onChange }: ArgumentProps) {
  const bind = (part: keyof RuleText) => ({
    value: text[part],
    onChange: (event: { target: { value: string } }) => onChange({ ...text, [part]: event.target.value }),
  });
  const types = typesOf(itemSchemaOf(schema));
  const hasRange = text.kind === 'range' || types.includes('number') || types.includes('integer');
  const description = schema
    ? schema.description
    : 'This is no longer a parameter, so calls are refused until its rule is removed.';
  return (
    <div role="group" aria-label={name} className="flex flex-col gap-3 px-4 py-3">
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-44 wrap-anywhere">
          <p className="font-mono text-xs font-medium">{name}</p>
          {typeof description === 'string' && (
            <p className="line-clamp-2 text-xs text-muted">{description}</p>
          )}
        </div>
        <Select aria-label={`Rule for ${name}`} className="w-48" {...bind('kind')}>
          {Object.entries(KINDS).map(
            ([kind, label]) =>
              (kind !== 'range' || hasRange) && (
                <option key={kind} value={kind}>
                  {label}
                </option>
              ),
          )}
        </Select>
      </div>
      {text.kind === 'fixed' && (
        <Field
          label={takesJson(schema) ? 'Value, as JSON' : 'Value'}
          hint="The agent does not see this argument."
          error={problem}
        >
          <Input mono required {...bind('value')} />
        </Field>
      )}
      {text.kind === 'label' && (
        <Field
          label="Label name"
          hint="Your backend sets it when it makes a session key. A call without it is refused."
          error={problem}
        >
          <Input mono required placeholder="customer" {...bind('value')} />
        </Field>
      )}
      {text.kind === 'oneOf' && (
        <Field label="Allowed values" hint="One on each line." error={problem}>
          <Textarea mono required {...bind('value')} />
        </Field>
      )}
      {text.kind === 'range' && (
        <div className="grid grid-cols-2 gap-3">
          <Field label="At least" error={problem}>
            <Input type="number" step="any" {...bind('min')} />
          </Field>
          <Field label="At most">
            <Input type="number" step="any" {...bind('max')} />
          </Field>
        </div>
      )}
      {setByAdmin && (
        <p className="flex gap-1.5 text-xs wrap-anywhere text-muted">
          <Lock className="mt-0.5 size-3" /> Only an admin can loosen this: it {describeRule(setByAdmin)}.
        </p>
      )}
    </div>
  );
}

interface NarrowProps {
  /** The agent's. */
  slug: string;
  operationId: string;
  onDone: () => void;
}

function NarrowForm({ slug, operationId, onDone, saved }: NarrowProps & { saved: Data<'getNarrowing'> }) {
  const schema = saved.inputSchema as ObjectSchema;
  const topLevel = Object.keys(schema.properties ?? {});
  const [added, setAdded] = useState<string[]>([]);
  const names = [...new Set([...topLevel, ...Object.keys(saved.rules), ...added])];
  const inside = topLevel
    .flatMap((name) => pathsInside(schema, name))
    .filter((path) => !names.includes(path));
  const [edits, setEdits] = useState<Record<string, RuleText>>({});
  const [unreadable, setUnreadable] = useState<{ name: string; problem: string }>();
  const save = useChange('narrowAssignment', {
    success: 'Saved in the draft',
    inline: true,
    onSuccess: onDone,
  });
  const blocked = usePerson().needs('operator');

  function submit() {
    const rules: ArgumentRules = {};
    for (const name of names) {
      try {
        const edit = own(edits, name);
        const rule = edit ? toRule(edit, schemaAt(schema, name)) : own(saved.rules, name);
        if (rule) rules[name] = rule;
      } catch (error) {
        return setUnreadable({ name, problem: messageOf(error) });
      }
    }
    setUnreadable(undefined);
    save.start({ slug, operationId, rules });
  }

  if (names.length === 0)
    return (
      <p className="text-muted">
        <Code>{saved.toolName}</Code> has no arguments to narrow.
      </p>
    );
  return (
    <Form onSubmit={submit}>
      <p>
        <Code>{saved.toolName}</Code>
      </p>
      <fieldset disabled={Boolean(blocked)} className="min-w-0 divide-y rounded-xl border">
        {names.map((name) => (
          <Argument
            key={name}
            name={name}
            schema={schemaAt(schema, name)}
            text={own(edits, name) ?? toText(own(saved.rules, name), schemaAt(schema, name))}
            setByAdmin={own(saved.setByAdmin, name)}
            problem={unreadable?.name === name ? unreadable.problem : undefined}
            onChange={(text) => setEdits({ ...edits, [name]: text })}
          />
        ))}
      </fieldset>
      {inside.length > 0 && !blocked && (
        <Field label="A field inside an argument" hint="Adds it to the list above.">
          <Select value="" onChange={({ target }) => setAdded([...added, target.value])}>
            <option value="">Choose a field</option>
            {inside.map((path) => (
              <option key={path}>{path}</option>
            ))}
          </Select>
        </Field>
      )}
      <ErrorNotice error={save.error} />
      <Actions>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={save.pending} disabledReason={blocked}>
          Save in the draft
        </Button>
      </Actions>
    </Form>
  );
}

/** The rules on one operation's arguments in an agent's draft. */
export function Narrow(props: NarrowProps) {
  const { data, error } = useLive('getNarrowing', { slug: props.slug, operationId: props.operationId });
  if (!data) return error ? <ErrorNotice error={error} /> : <SkeletonRows />;
  return <NarrowForm {...props} saved={data} />;
}
