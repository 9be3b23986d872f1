import { z } from 'zod';
import { setupBytes } from '@/lib/connections/setup';
import { takenToolNames } from '@/lib/operations/add-operations';
import { PermitryError } from '@/lib/rules/errors';
import { type Context, defineUseCase } from '@/lib/use-case/define';
import { explainFailure } from '@/lib/use-case/failures';
import { type Configuration, configurationFile } from './file';
import { type Change, type Options, Plan, type Step } from './plan';
import { planAgent } from './plan-agent';
import { planConnection } from './plan-connection';
import { planFunction, type PlannedPin } from './plan-function';
import { loadTools } from './views';

const MOST_PROBLEMS = 50;

function requireNoProblem({ problems }: Plan): void {
  const found = [...problems].slice(0, MOST_PROBLEMS);
  const [first] = found;
  if (!first) return;
  const code = found.every(([, error]) => error.code === 'forbidden') ? 'forbidden' : 'invalid_input';
  const fields = Object.fromEntries(found.map(([path, { message }]) => [`configuration.${path}`, message]));
  const more = problems.size > 1 ? ` (${problems.size} problems in all.)` : '';
  throw new PermitryError(code, `Nothing was changed. ${first[0]}: ${first[1].message}${more}`, { fields });
}

/** Each part rests on the one before, whose problems would only show again as missing names. */
async function makePlan(
  context: Context,
  { connections, functions, agents }: Configuration,
  options: Options,
) {
  const plan = new Plan(context, options, new Set(await takenToolNames(context.db)));
  const known = { tools: await loadTools(context.db), pins: new Map<string, PlannedPin>() };
  for (const [slug, entry] of Object.entries(connections))
    await plan.at(`connections.${slug}`, () => planConnection(plan, slug, entry));
  requireNoProblem(plan);
  for (const [slug, entry] of Object.entries(functions))
    await plan.at(`functions.${slug}`, () => planFunction(plan, slug, entry, known.tools, known.pins));
  requireNoProblem(plan);
  for (const [slug, entry] of Object.entries(agents))
    await plan.at(`agents.${slug}`, () => planAgent(plan, slug, entry, known));
  requireNoProblem(plan);
  return plan;
}

const changeOf = ({ action, subject, fields }: Step): Change => ({ action, subject, fields });

/** Stops at the first failure, and tells what was made and what was not. */
async function makeChanges({ log }: Context, steps: Step[]): Promise<Change[]> {
  const changes: Change[] = [];
  for (const [index, step] of steps.entries()) {
    try {
      if (step.isNeeded && !(await step.isNeeded())) continue;
      await step.run();
      changes.push(changeOf(step));
    } catch (thrown) {
      const { code, message } = explainFailure(thrown, log);
      const notMade = steps.slice(index).map(changeOf);
      const progress = `${changes.length} of ${changes.length + notMade.length} changes were made. Apply again to make the rest.`;
      throw new PermitryError(code, `Stopped at ${step.subject}: ${message} ${progress}`, {
        changes,
        notMade,
      });
    }
  }
  return changes;
}

export const applyConfiguration = defineUseCase({
  summary: 'Check a whole file, then add and change what differs from it. Nothing is deleted.',
  route: 'POST /configuration/apply',
  role: 'operator',
  peopleOnly: true,
  maxBytes: setupBytes,
  input: z.object({
    configuration: configurationFile.describe('The file, as JSON.'),
    variables: z
      .record(z.string(), z.string())
      .default({})
      .describe('The value of each `${NAME}` in a setup.'),
    dryRun: z.boolean().default(false).describe('Only list the changes.'),
    testSetups: z
      .boolean()
      .default(false)
      .describe('In a dry run, also test setups that hold variables, which sends those to their systems.'),
    keepCredentials: z
      .boolean()
      .default(false)
      .describe("Leave an existing connection's setup alone when its variables are missing."),
    assumeTested: z
      .boolean()
      .default(false)
      .describe('Take the operations that functions and scripts need as tested. Admins only.'),
  }),
  async run(context, { configuration, ...options }) {
    const { dryRun } = options;
    const { steps, notes, waiting } = await makePlan(context, configuration, options);
    const changes = dryRun ? steps.map(changeOf) : await makeChanges(context, steps);
    return { dryRun, changes, waiting, notes };
  },
});
