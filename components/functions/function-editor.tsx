'use client';

import dynamic from 'next/dynamic';
import { useState } from 'react';
import { toast } from 'sonner';
import { type Data, useChange, useDraft, usePerson } from '@/components/bridge';
import { useGoingLive } from '@/components/run/use-going-live';
import {
  AccessBadge,
  Button,
  Card,
  Code,
  EditingArea,
  ErrorNotice,
  Field,
  Input,
  PageHeader,
  SkeletonRows,
  Textarea,
} from '@/components/ui';
import type { ObjectSchema } from '@/lib/rules/operation-definition';
import { VersionBadge } from './badges';
import type { CodeEditorProps } from './code-editor';
import { FunctionOperations } from './function-operations';
import { FunctionVersions } from './function-versions';
import { InputEditor } from './input-editor';
import { TrialRun } from './trial-run';

const CodeEditor = dynamic(() => import('./code-editor'), { ssr: false, loading: () => <SkeletonRows /> });

interface FunctionEditorProps {
  saved: Data<'getFunction'>;
  operations: Data<'listFunctionOperations'>;
}

export function FunctionEditor({ saved, operations: { assigned } }: FunctionEditorProps) {
  const { slug, name, description, source, toolName, latestVersion } = saved;
  const { can, needs } = usePerson();
  const edit = useChange('editFunction', { inline: true });
  const first = { name, description, source, inputSchema: saved.inputSchema as ObjectSchema };
  const { draft, setDraft, unsaved, save, region } = useDraft(first, (fields) =>
    edit.run({ slug, ...fields }),
  );
  const [inputProblem, setInputProblem] = useState<string>();
  const [problem, setProblem] = useState<CodeEditorProps['problem']>();
  const change = (fields: Partial<typeof draft>) => setDraft((before) => ({ ...before, ...fields }));
  const pointAt = (line: unknown, message: string) =>
    setProblem(typeof line === 'number' ? { line, message } : undefined);
  const writes = assigned.filter(({ access }) => access === 'write').map((operation) => operation.toolName);

  async function saveWhole(): Promise<boolean> {
    if (inputProblem) toast.error(`Correct the input first. ${inputProblem}`);
    return (await save()) && !inputProblem;
  }

  const publish = useChange('publishFunction', {
    inline: true,
    success: ({ version }) => `Version ${version} published`,
  });
  const goingLive = useGoingLive('Publish', async () => {
    const reply = (await saveWhole()) && (await publish.run({ slug }));
    const error = reply && !reply.ok ? reply.error : undefined;
    pointAt(error?.line, error?.message ?? '');
    return error;
  });
  const published = !unsaved && !saved.differsFromLatest;

  return (
    <>
      <PageHeader
        back={{ href: '/functions', label: 'Functions' }}
        title={name}
        description={
          <>
            Agents call it as <Code>{toolName}</Code>
          </>
        }
        badges={
          <>
            <VersionBadge latestVersion={latestVersion} />
            <AccessBadge access={writes.length > 0 ? 'write' : 'read'} />
          </>
        }
        actions={
          <>
            <span role="status" className="text-xs text-muted">
              {unsaved ? 'Unsaved changes' : published ? `Same as version ${latestVersion}` : 'Draft saved'}
            </span>
            <Button
              variant="primary"
              loading={goingLive.pending}
              disabledReason={
                needs('operator') ?? (published && 'Nothing has changed since the last version.')
              }
              onClick={goingLive.attempt}
            >
              Publish
            </Button>
          </>
        }
      />
      <ErrorNotice
        title="The draft was not saved"
        error={edit.error}
        action={<Button onClick={() => void save()}>Save again</Button>}
      />
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_22rem]">
        <div {...region} className="flex min-w-0 flex-col gap-4">
          <div className="h-[30rem] resize-y overflow-hidden rounded-xl border bg-surface shadow-card -outline-offset-1 outline-accent focus-within:outline-2">
            <CodeEditor
              initialSource={draft.source}
              readOnly={!can('operator')}
              operations={assigned}
              inputSchema={draft.inputSchema}
              problem={problem}
              onChange={(text) => {
                change({ source: text });
                setProblem(undefined);
              }}
            />
          </div>
          <EditingArea
            disabledReason={needs('operator') && 'Only an operator or admin can change a function.'}
          >
            <InputEditor
              schema={draft.inputSchema}
              problem={inputProblem}
              onChange={(inputSchema, wrong) => {
                change({ inputSchema });
                setInputProblem(wrong);
              }}
            />
            <Card>
              <div className="flex flex-col gap-4">
                <Field label="Function name" error={edit.fields.name}>
                  <Input
                    maxLength={100}
                    value={draft.name}
                    onChange={(event) => change({ name: event.target.value })}
                  />
                </Field>
                <Field
                  label="Description"
                  hint="It tells the model when to call the function."
                  error={edit.fields.description}
                >
                  <Textarea
                    value={draft.description}
                    onChange={(event) => change({ description: event.target.value })}
                  />
                </Field>
              </div>
            </Card>
          </EditingArea>
        </div>
        <div className="flex min-w-0 flex-col gap-4">
          <FunctionOperations slug={slug} assigned={assigned} />
          <TrialRun
            slug={slug}
            inputSchema={draft.inputSchema}
            writes={writes}
            save={saveWhole}
            onProblem={pointAt}
          />
          <FunctionVersions saved={saved} />
        </div>
      </div>
      {goingLive.dialog}
    </>
  );
}
