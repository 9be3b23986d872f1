import type { ReactNode } from 'react';
import { Checkbox, Code, Input } from '@/components/ui';

interface Described {
  description: string;
  required: boolean;
}

type Part<Parameter> = (
  name: string,
  parameter: Parameter,
  update: (patch: Partial<Parameter>) => void,
) => ReactNode;

interface FoundParametersProps<Parameter> {
  parameters: [name: string, parameter: Parameter][];
  onChange: (name: string, parameter: Parameter) => void;
  /** Its type, as text or as a choice. */
  type: Part<Parameter>;
  /** Ends the row. */
  more?: Part<Parameter>;
}

/** A row for each parameter that was found in a prompt or a statement, in which to describe it. */
export function FoundParameters<Parameter extends Described>({
  parameters,
  onChange,
  type,
  more,
}: FoundParametersProps<Parameter>) {
  if (parameters.length === 0) return null;
  return (
    <fieldset className="flex min-w-0 flex-col gap-3">
      <legend className="mb-1.5 font-medium">Parameters</legend>
      {parameters.map(([name, parameter]) => {
        const update = (patch: Partial<Parameter> | Partial<Described>) =>
          onChange(name, { ...parameter, ...patch });
        return (
          <div key={name} className="flex flex-wrap items-center gap-2">
            <span className="flex w-full items-center justify-between gap-2 sm:w-60">
              <Code>{name}</Code>
              {type(name, parameter, update)}
            </span>
            <Input
              aria-label={`Description of ${name}`}
              placeholder="What an agent should put here"
              className="flex-1 basis-48"
              value={parameter.description}
              onChange={(event) => update({ description: event.target.value })}
            />
            <Checkbox
              label="Required"
              checked={parameter.required}
              onCheckedChange={(required) => update({ required })}
            />
            {more?.(name, parameter, update)}
          </div>
        );
      })}
    </fieldset>
  );
}
