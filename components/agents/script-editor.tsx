'use client';

import { ArrowDown, ArrowUp, ListOrdered, Plus, X } from 'lucide-react';
import { type Data, useChange, useDraft, usePerson } from '@/components/bridge';
import {
  Button,
  Card,
  CodeBlock,
  EditingArea,
  EmptyState,
  ErrorNotice,
  Select,
  Textarea,
} from '@/components/ui';
import { renderScript, type ScriptStep } from '@/lib/rules/script';

interface StepProps {
  number: number;
  step: ScriptStep;
  tools: string[];
  last: boolean;
  onChange: (step: ScriptStep) => void;
  onMove: (by: number) => void;
  onRemove: () => void;
}

function Step({ number, step, tools, last, onChange, onMove, onRemove }: StepProps) {
  const others = tools.filter((name) => !step.uses.includes(name));
  return (
    <li className="flex gap-3 p-4 sm:px-5">
      <span
        aria-hidden
        className="mt-1 grid size-6 shrink-0 place-items-center rounded-full bg-sunken text-xs font-medium"
      >
        {number}
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <Textarea
          aria-label={`Step ${number}`}
          placeholder="What the model should do"
          rows={2}
          className="field-sizing-content min-h-14"
          maxLength={4000}
          value={step.text}
          onChange={(event) => onChange({ ...step, text: event.target.value })}
        />
        <div className="flex flex-wrap items-center gap-2">
          {step.uses.map((name) => (
            <button
              key={name}
              type="button"
              aria-label={`Take ${name} out of step ${number}`}
              className="flex items-center gap-1 rounded-md bg-accent-soft px-2 py-1 text-left font-mono text-xs wrap-anywhere text-accent"
              onClick={() => onChange({ ...step, uses: step.uses.filter((other) => other !== name) })}
            >
              {name} <X />
            </button>
          ))}
          <Select
            compact
            aria-label={`Add a tool to step ${number}`}
            className="w-32"
            value=""
            onChange={(event) => onChange({ ...step, uses: [...step.uses, event.target.value] })}
          >
            <option value="">Add a tool</option>
            {others.map((name) => (
              <option key={name}>{name}</option>
            ))}
            {others.length === 0 && <option disabled>Assign more on Resources</option>}
          </Select>
          <span className="ml-auto flex">
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Move step ${number} up`}
              disabledReason={number === 1 && 'It is the first step.'}
              onClick={() => onMove(-1)}
            >
              <ArrowUp />
            </Button>
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Move step ${number} down`}
              disabledReason={last && 'It is the last step.'}
              onClick={() => onMove(1)}
            >
              <ArrowDown />
            </Button>
            <Button variant="ghost" size="icon" aria-label={`Remove step ${number}`} onClick={onRemove}>
              <X />
            </Button>
          </span>
        </div>
      </div>
    </li>
  );
}

const written = (steps: ScriptStep[]) => steps.filter(({ text, uses }) => text.trim() || uses.length > 0);

export function ScriptEditor({
  slug,
  script: { steps: first, tools },
}: {
  slug: string;
  script: Data<'getScript'>;
}) {
  const { needs } = usePerson();
  const edit = useChange('editDraft', { inline: true });
  const {
    draft: steps,
    setDraft,
    unsaved,
    save,
    region,
  } = useDraft(first, (draft) => edit.run({ slug, script: written(draft) }));
  const instructions = renderScript(written(steps));
  const blank =
    Object.keys(edit.fields).length > 0 &&
    steps.findIndex(({ text, uses }) => !text.trim() && uses.length > 0) + 1;
  const add = (
    <Button disabledReason={needs('operator')} onClick={() => setDraft([...steps, { text: '', uses: [] }])}>
      <Plus /> Add a step
    </Button>
  );
  if (steps.length === 0 && !unsaved) {
    return (
      <EmptyState icon={<ListOrdered />} title="No script" manual="functions#scripts" action={add}>
        A script tells the model what to do and in which order, each step naming the tools that it uses. The
        agent’s client receives it when it connects.
      </EmptyState>
    );
  }
  return (
    <>
      <EditingArea
        {...region}
        disabledReason={needs('operator') && 'Only an operator or admin can change the script.'}
      >
        <Card
          flush
          title="Steps"
          description="A step can name only what is on Resources. Steps guide the model; they do not limit what it may call."
          footer={
            <>
              <span className="mr-auto">{add}</span>
              <Button
                loading={edit.pending}
                disabledReason={!unsaved && 'It is in the draft.'}
                onClick={() => void save()}
              >
                Save to the draft
              </Button>
            </>
          }
        >
          <ol className="divide-y">
            {steps.map((step, index) => (
              <Step
                key={index}
                number={index + 1}
                step={step}
                tools={tools}
                last={index === steps.length - 1}
                onChange={(next) => setDraft(steps.with(index, next))}
                onMove={(by) => setDraft(steps.toSpliced(index, 1).toSpliced(index + by, 0, step))}
                onRemove={() => setDraft(steps.toSpliced(index, 1))}
              />
            ))}
          </ol>
        </Card>
      </EditingArea>
      <ErrorNotice
        title="The script was not saved"
        error={
          edit.error && blank
            ? { ...edit.error, message: `Say what to do in step ${blank}, or remove it.` }
            : edit.error
        }
      />
      {instructions && <CodeBlock wrap title="What the model receives" code={instructions} />}
    </>
  );
}
