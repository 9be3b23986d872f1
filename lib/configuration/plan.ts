import type { z } from 'zod';
import { isAdminInPerson } from '@/lib/operations/store';
import {
  type ControlsPatch,
  type ControlState,
  describeControl,
  entriesOf,
  loosened,
} from '@/lib/rules/controls';
import { isPermitryError, PermitryError } from '@/lib/rules/errors';
import { type JsonObject, sameJson } from '@/lib/rules/json';
import type { OperationState } from '@/lib/rules/operation-state';
import { uniqueSlug } from '@/lib/rules/slugs';
import type { Context, UseCase } from '@/lib/use-case/define';
import { runUseCase } from '@/lib/use-case/run';

export type Differences = Record<string, { from: unknown; to: unknown }>;

export interface Change {
  action: 'create' | 'update';
  /** Such as "agent support". */
  subject: string;
  fields: Differences;
}

export interface Step extends Change {
  run(): Promise<unknown>;
  /** For a step that may prove needless, which only making the changes may tell. */
  isNeeded?(): Promise<boolean>;
}

export interface Options {
  dryRun: boolean;
  variables: Record<string, string>;
  testSetups: boolean;
  keepCredentials: boolean;
  assumeTested: boolean;
}

/** The fields that `wanted` names and that differ. */
export function differences(current: object | undefined, wanted: object): Differences {
  const found = Object.entries(wanted)
    .map(
      ([name, to]: [string, unknown]) =>
        [name, { from: (current as JsonObject | undefined)?.[name] ?? null, to }] as const,
    )
    .filter(([, { from, to }]) => to !== undefined && !sameJson(from, to));
  return Object.fromEntries(found);
}

export const patchOf = (fields: Differences) =>
  Object.fromEntries(Object.entries(fields).map(([name, { to }]) => [name, to]));

export const invalid = (message: string) => new PermitryError('invalid_input', message);

export function requireSlug(slug: string): void {
  const usable = uniqueSlug(slug, [], 'main');
  if (usable !== slug) throw invalid(`This cannot be a slug. Use ${usable}, and put the rest in "name".`);
}

/** What applying a file would do, worked out with no change made: its steps, and every problem found. */
export class Plan {
  readonly steps: Step[] = [];
  /** By dotted path in the file. */
  readonly problems = new Map<string, PermitryError>();
  readonly notes: string[] = [];
  /** The connections whose new setup a dry run did not test, so that their operations are not known. */
  readonly untested = new Set<string>();
  /** What cannot go live until its operations are tested. */
  readonly waiting: { subject: string; untested: string[] }[] = [];
  /** The operations that the file's connections will have, by tool name. */
  readonly operations = new Map<string, OperationState>();

  constructor(
    readonly context: Context,
    readonly options: Options,
    /** Every tool name that is or will be in use. */
    readonly toolNames: Set<string>,
  ) {}

  /** Runs a check, and keeps its failure as a problem at this place in the file. */
  async at<T>(path: string, check: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await check();
    } catch (error) {
      if (!isPermitryError(error)) throw error;
      if (error.code === 'forbidden' || !this.#restsOnUntested(path)) this.problems.set(path, error);
      else this.notes.push(`${path} could not be checked, perhaps for want of a test: ${error.message}`);
      return undefined;
    }
  }

  #restsOnUntested(path: string): boolean {
    const [part, slug = '', within] = path.split('.');
    return part === 'connections' ? this.untested.has(slug) && within !== undefined : this.untested.size > 0;
  }

  create(subject: string, fields: Differences, run: () => Promise<unknown>): void {
    this.steps.push({ action: 'create', subject, fields, run });
  }

  /** Adds a step unless nothing differs. */
  update(subject: string, fields: Differences, run: (patch: JsonObject) => Promise<unknown>): void {
    if (Object.keys(fields).length > 0)
      this.steps.push({ action: 'update', subject, fields, run: () => run(patchOf(fields)) });
  }

  controls(
    subject: string,
    row: object | null | undefined,
    wanted: ControlsPatch | undefined,
    run: (patch: JsonObject) => Promise<unknown>,
  ): void {
    const { controls = null, adminControls = null } = (row ?? {}) as Partial<ControlState>;
    const moved = entriesOf(wanted ?? null).filter(
      ([name, value]) => (value || null) !== (controls?.[name] ?? null),
    );
    const patch = Object.fromEntries(moved);
    const name = isAdminInPerson(this.context.actor) ? undefined : loosened(adminControls, patch);
    if (name) {
      const decision = describeControl(name, adminControls?.[name]);
      throw new PermitryError('forbidden', `An admin ${decision}, so only an admin can loosen it.`);
    }
    this.update(subject, differences(controls ?? {}, patch), run);
  }

  /** Runs a use case as the person who applies the file, so their role and its rules hold. */
  run<Input extends z.ZodType, Output>(
    useCase: UseCase<Input, Output>,
    input: z.input<Input>,
  ): Promise<Output> {
    const { context } = this;
    return runUseCase(context, useCase, context.actor, input, context.signal) as Promise<Output>;
  }
}
