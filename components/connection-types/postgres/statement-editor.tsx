'use client';

import { useEffect, useState } from 'react';
import { type Data, useChange } from '@/components/bridge';
import { AccessBadge, Button, ErrorNotice, Field, Form, Input, Textarea } from '@/components/ui';
import type { Statement } from '@/lib/connectors/postgres/statement';
import type { OperationEditorProps } from '../contract';
import { OperationDialog, type OperationForm } from '../operation-dialog';
import { NEW_PARAMETER, type ParameterDraft, ParameterRows, trialArguments } from './parameter-rows';
import { TrialResult } from './trial-result';

const TYPING_PAUSE_MS = 500;

export function StatementEditor({
  initialSql = '',
  ...props
}: OperationEditorProps & { initialSql?: string }) {
  return (
    <OperationDialog
      {...props}
      noun="Statement"
      newTitle="Add a statement"
      description="Agents fill in the parameters, which are sent apart from the SQL. They never see the statement."
    >
      {(form) => <StatementForm slug={props.connection.slug} initialSql={initialSql} {...form} />}
    </OperationDialog>
  );
}

/** Asks the database about the statement whenever typing pauses. The last good answer stays meanwhile. */
function useInspection(slug: string, sql: string) {
  const [inspection, setInspection] = useState<Data<'inspectStatement'> & { sql: string }>();
  const { run, error } = useChange('inspectStatement', {
    inline: true,
    refresh: false,
    onSuccess: (found, input) => setInspection({ ...found, sql: input.sql }),
  });
  useEffect(() => {
    if (!sql.trim()) return undefined;
    const timer = setTimeout(() => void run({ slug, sql }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [run, slug, sql]);
  return { inspection, isCurrent: inspection?.sql === sql, problem: sql.trim() ? error?.message : undefined };
}

function StatementForm({
  slug,
  initialSql,
  saved,
  save,
  fields,
  footer,
}: OperationForm & { slug: string; initialSql: string }) {
  const spec = saved?.definition.spec as Statement | undefined;
  const [sql, setSql] = useState(spec?.sql ?? initialSql);
  const [drafts, setDrafts] = useState(
    () =>
      new Map<string, ParameterDraft>(
        spec?.parameters.map(({ name, optional, ...rest }) => [
          name,
          { ...NEW_PARAMETER, ...rest, required: !optional },
        ]),
      ),
  );
  const { inspection, isCurrent, problem } = useInspection(slug, sql);
  const trial = useChange('tryStatement', { inline: true, slow: true, refresh: false });

  const parameters = [...drafts].map(([name, { description, required }]) => ({
    name,
    description,
    optional: !required,
  }));

  function submit(text: (name: string) => string) {
    save({
      name: text('name'),
      description: text('description'),
      spec: {
        sql,
        parameters,
        rowLimit: Number(text('rowLimit')),
        timeoutSeconds: Number(text('timeoutSeconds')),
      },
    });
  }

  return (
    <Form onSubmit={submit}>
      <div className="grid gap-4 sm:grid-cols-3">
        <Field label="Name" error={fields.name}>
          <Input mono required name="name" placeholder="find_invoices" defaultValue={saved?.name} />
        </Field>
        <Field label="Description" className="sm:col-span-2" error={fields.description}>
          <Input
            name="description"
            placeholder="Tells an agent when to use it"
            defaultValue={saved?.description}
          />
        </Field>
      </div>
      <Field label="SQL" hint="One statement. Write :name wherever an agent's value goes." error={problem}>
        <Textarea
          mono
          required
          rows={5}
          placeholder="SELECT id, total FROM invoices WHERE supplier = :supplier"
          value={sql}
          onChange={(event) => {
            setSql(event.target.value);
            trial.reset();
          }}
        />
      </Field>
      {inspection && (
        <ParameterRows
          found={inspection.parameters}
          drafts={drafts}
          canTry={inspection.access === 'read'}
          onChange={(name, draft) => setDrafts(new Map(drafts).set(name, draft))}
        />
      )}
      <div className="flex flex-wrap items-center gap-3">
        <Button
          loading={trial.pending}
          disabledReason={
            (!isCurrent && 'Write a valid statement first') ||
            (inspection?.access === 'write' && 'A trial never runs a write. Save it, then use Run this tool')
          }
          onClick={() =>
            trial.start({ slug, sql, parameters, arguments: trialArguments(inspection?.inputSchema, drafts) })
          }
        >
          Try it
        </Button>
        <p role="status" className="min-w-0 flex-1 basis-56 text-muted">
          {inspection && isCurrent && (
            <>
              <AccessBadge access={inspection.access} /> {inspection.reason}
            </>
          )}
        </p>
      </div>
      <ErrorNotice error={trial.error} />
      {trial.data && inspection && <TrialResult trial={trial.data} columns={inspection.columns} />}
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Row limit" hint="A longer result is cut, and says so." error={fields['spec.rowLimit']}>
          <Input required type="number" name="rowLimit" min={1} defaultValue={spec?.rowLimit ?? 200} />
        </Field>
        <Field label="Time limit, in seconds" error={fields['spec.timeoutSeconds']}>
          <Input
            required
            type="number"
            name="timeoutSeconds"
            min={0.1}
            step="any"
            defaultValue={spec?.timeoutSeconds ?? 30}
          />
        </Field>
      </div>
      {footer}
    </Form>
  );
}
