import type { Agent } from '@/generated/prisma/client';
import { createAgent } from '@/lib/agents/create-agent';
import { getAgent } from '@/lib/agents/get-agent';
import { adminNarrowingOf } from '@/lib/agents/narrowing';
import { findPublished, type Pin } from '@/lib/agents/pins';
import { EMPTY_RESOURCES, readResources } from '@/lib/agents/resources';
import { ruleProblem } from '@/lib/agents/rule-problem';
import { saveVersion } from '@/lib/agents/save-version';
import { updateAgent } from '@/lib/agents/update-agent';
import { updateAgentControls } from '@/lib/controls/agent-controls';
import { isAdminInPerson } from '@/lib/operations/store';
import { PermitryError } from '@/lib/rules/errors';
import { own, sameJson } from '@/lib/rules/json';
import { describeRule, isWithin, type Narrowing } from '@/lib/rules/narrowing';
import { uniqueSlug } from '@/lib/rules/slugs';
import type { AgentEntry } from './file';
import { differences, invalid, type Plan, requireSlug } from './plan';
import type { PlannedPin } from './plan-function';
import { idsByToolName, plannedOperation, untestedAmong } from './tools';
import { resourcesView, type ToolsById } from './views';

interface Known {
  tools: ToolsById;
  pins: Map<string, PlannedPin>;
}

async function pinOf(
  { context }: Plan,
  { tools, pins }: Known,
  reference: string | Pin,
): Promise<PlannedPin> {
  const planned = typeof reference === 'string' && pins.get(reference);
  if (planned) return planned;
  const { slug, version } =
    typeof reference === 'string' ? { slug: reference, version: undefined } : reference;
  const { pin, toolName, operationIds } = await findPublished(context.db, slug, version);
  return {
    ...pin,
    toolName,
    operations: operationIds.flatMap((id) => tools.get(id)?.toolName ?? []),
    untested: [],
  };
}

async function checkNarrowing(
  plan: Plan,
  { tools }: Known,
  agent: Agent | null,
  before: Narrowing,
  after: Narrowing,
) {
  for (const [toolName, rules] of Object.entries(after)) {
    const { inputSchema } = (await plannedOperation(plan, toolName)).definition;
    for (const [name, rule] of Object.entries(rules)) {
      const problem =
        !sameJson(own(own(before, toolName), name), rule) && ruleProblem(inputSchema, name, rules);
      if (problem) throw invalid(`${toolName} cannot be narrowed like that: ${name} ${problem}.`);
    }
  }
  if (!agent || isAdminInPerson(plan.context.actor)) return;
  for (const [id, bounds] of Object.entries(adminNarrowingOf(agent))) {
    const toolName = tools.get(id)?.toolName;
    const broken =
      toolName &&
      Object.entries(bounds).find(([name, bound]) => !isWithin(own(own(after, toolName), name), bound));
    if (!broken) continue;
    const [name, bound] = broken;
    throw new PermitryError(
      'forbidden',
      `An admin narrowed ${toolName}: ${name} ${describeRule(bound)}. Only an admin can loosen that.`,
    );
  }
}

/** One new version, put in force, when the active one differs. */
async function planVersion(plan: Plan, known: Known, slug: string, entry: AgentEntry, agent: Agent | null) {
  const { context } = plan;
  const subject = `agent ${slug}`;
  const active = agent?.activeVersion
    ? await readResources(context.db, agent.id, agent.activeVersion)
    : EMPTY_RESOURCES;
  const present = resourcesView(active, known.tools, new Set(entry.operations));
  const { operations = present.operations, script = present.script } = entry;
  const narrowing = Object.fromEntries(
    Object.entries(entry.narrowing ?? present.narrowing).filter(([, rules]) => Object.keys(rules).length > 0),
  );
  for (const toolName of operations) await plannedOperation(plan, toolName);
  const pins: PlannedPin[] = [];
  for (const reference of entry.functions ?? present.functions)
    pins.push(await pinOf(plan, known, reference));
  if (new Set(pins.map((pin) => pin.slug)).size < pins.length) throw invalid('It lists a function twice.');

  const labelsOf = (all: Pin[]) => all.map((pin) => `${pin.slug} v${pin.version}`).toSorted();
  const wanted = { operations, functions: labelsOf(pins), script, narrowing };
  const changed = differences({ ...present, functions: labelsOf(present.functions) }, wanted);
  if (!agent?.activeVersion) changed.active = { from: false, to: true };
  if (Object.keys(changed).length === 0) return;

  await checkNarrowing(plan, known, agent, present.narrowing, narrowing);
  const scripted = script
    .flatMap(({ uses }) => uses)
    .flatMap((toolName) => {
      const behind = operations.includes(toolName)
        ? [toolName]
        : pins.find((pin) => pin.toolName === toolName)?.operations;
      if (!behind)
        throw invalid(`Its script uses ${toolName}, so list that under "operations" or "functions".`);
      return behind;
    });
  const untested = [
    ...new Set([...pins.flatMap((pin) => pin.untested), ...(await untestedAmong(plan, scripted))]),
  ];
  if (untested.length > 0) return void plan.waiting.push({ subject, untested });

  if (agent && (await plan.run(getAgent, { slug })).draftChanged) {
    const kept = { draft: { from: 'unsaved', to: 'kept as a version that is not active' } };
    plan.update(subject, kept, () => plan.run(saveVersion, { slug }));
  }
  plan.update(subject, changed, async () => {
    const idOf = await idsByToolName(context, [...operations, ...Object.keys(narrowing)]);
    // The file does not show withdrawn operations, and their rules must hold if they come back.
    const unseen = Object.entries(active.narrowing).filter(([id]) => known.tools.get(id)?.withdrawn);
    return plan.run(saveVersion, {
      slug,
      operations: operations.map(idOf),
      functions: pins.map((pin) => ({ slug: pin.slug, version: pin.version })),
      script,
      narrowing: Object.fromEntries([
        ...unseen,
        ...Object.entries(narrowing).map(([toolName, rules]) => [idOf(toolName), rules] as const),
      ]),
      activate: true,
    });
  });
}

export async function planAgent(plan: Plan, slug: string, entry: AgentEntry, known: Known): Promise<void> {
  const { controls, operations, functions, script, narrowing, ...settings } = entry;
  const { name = slug, description = '' } = settings;
  const subject = `agent ${slug}`;
  const stored = await plan.context.db.agent.findUnique({ where: { slug } });
  if (!stored) {
    requireSlug(slug);
    plan.create(subject, differences(undefined, { name }), async () => {
      // A slug follows from the first name.
      const firstName = uniqueSlug(name, [], 'agent') === slug ? name : slug;
      await plan.run(createAgent, { name: firstName, description });
      if (firstName !== name) await plan.run(updateAgent, { slug, name });
    });
  }
  const present = stored ?? { name, description, openToEveryone: false, toolSearch: false };
  plan.controls(subject, stored, controls, (patch) => plan.run(updateAgentControls, { ...patch, slug }));
  plan.update(subject, differences(present, settings), (patch) => plan.run(updateAgent, { ...patch, slug }));
  if (operations || functions || script || narrowing) await planVersion(plan, known, slug, entry, stored);
}
