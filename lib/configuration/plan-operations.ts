import { findConnection } from '@/lib/connections/find';
import type { Proof, ReadSetup } from '@/lib/connections/setup';
import type { Session } from '@/lib/connectors/connector';
import { connectorFor } from '@/lib/connectors/registry';
import { updateOperationControls } from '@/lib/controls/operation-controls';
import { protectOperationControls } from '@/lib/controls/protect-admin-controls';
import { requireRoom } from '@/lib/operations/add-operations';
import { planDiscovery } from '@/lib/operations/apply-discovery';
import { editOperation } from '@/lib/operations/edit-operation';
import { defineOperationWith, registerDefinitions, registrationInput } from '@/lib/operations/registration';
import { circumstancesOf, loadOperations, type StoredOperation } from '@/lib/operations/store';
import { askAgain } from '@/lib/rules/consent';
import { edit } from '@/lib/rules/definition-changes';
import { sameJson } from '@/lib/rules/json';
import type { OperationDefinition } from '@/lib/rules/operation-definition';
import { type Circumstances, newOperationState, type OperationState } from '@/lib/rules/operation-state';
import { assignToolNames } from '@/lib/rules/tool-names';
import { parseInput } from '@/lib/use-case/parse-input';
import type { OperationEntry } from './file';
import { type Differences, differences, invalid, type Plan } from './plan';
import { planSettings, settingsChange } from './plan-settings';
import { claimToolName, idOfTool, nameNewOperations } from './tools';
import { definitionView } from './views';

/** A connection as the plan leaves it. */
export interface Target {
  id: string;
  slug: string;
  type: string;
  toolPrefix: string;
  /** The setup that it is about to get. */
  replacement?: { setup: ReadSetup; proof: Proof; moved: boolean; grantId?: string };
}

type PlannedState = OperationState & Partial<StoredOperation>;
type States = Map<string, PlannedState>;
type GivenDefinition = NonNullable<OperationEntry['definition']>;

/** The operations by name, once the connection has its new setup. */
async function statesAfterSetup(
  { context }: Plan,
  { id, replacement }: Target,
  circumstances: Circumstances,
) {
  const stored = await loadOperations(context.db, { connectionId: id });
  const states: States = new Map(stored.map((operation) => [operation.name, operation]));
  if (!replacement) return states;
  const { discovery, source } = replacement.proof;
  const { transitions, fresh } = await planDiscovery(context, context.db, id, discovery, { source });
  for (const { after } of transitions) states.set(after.name, after);
  if (replacement.moved) for (const [name, state] of states) states.set(name, askAgain(state, circumstances));
  for (const state of fresh) states.set(state.definition.name, state);
  return states;
}

/** What the file defines, or undefined when the operation is like that already. */
async function newDefinition(
  { context: { gateway } }: Plan,
  { id, type, replacement }: Target,
  given: GivenDefinition & { name: string },
  state: OperationState | undefined,
): Promise<OperationDefinition | undefined> {
  const { registration } = connectorFor(type);
  if (!registration || state?.source === 'discovered')
    throw invalid('The system defines this. Take out "definition".');
  const present = state && definitionView(registration, state.definition);
  const { description, spec } = given;
  if (sameJson(present, { description, spec })) return undefined;
  if (!state && !given.imported) parseInput(registrationInput.name, given.name);

  function inSession<T>(work: (session: Session) => Promise<T>): Promise<T> {
    if (!replacement) return gateway.withSession(id, work);
    const { settings, secret, origin } = replacement.setup.prepared;
    const grant = replacement.grantId ? { id: replacement.grantId, origin } : undefined;
    return gateway.trySession({ type, settings, secret, grant }, work);
  }
  const definition = await defineOperationWith(type, given, inSession);
  return sameJson(present, definitionView(registration, definition)) ? undefined : definition;
}

/** One connection's operations, part of the way through planning. */
interface Draft {
  plan: Plan;
  target: Target;
  circumstances: Circumstances;
  states: States;
  entries: Map<string, OperationEntry>;
}

const placeOf = ({ slug }: Target, name: string) => `connections.${slug}.operations.${name}`;

/** Finds the operations that the file adds or edits. Those that it adds join `states`. */
async function readDefinitions({ plan, target, circumstances, states, entries }: Draft) {
  const { slug } = target;
  const added: OperationState[] = [];
  const edited = new Map<string, OperationDefinition>();
  for (const [name, { toolName, definition: given, enabled }] of entries) {
    await plan.at(placeOf(target, name), async () => {
      const state = states.get(name);
      claimToolName(plan, toolName, state?.toolName);
      const definition = given && (await newDefinition(plan, target, { ...given, name }, state));
      if (definition && state) edited.set(name, definition);
      else if (definition) {
        const made = newOperationState(definition, given.imported ? 'imported' : 'registered', circumstances);
        added.push(made);
        states.set(name, made);
      } else if (!state) {
        if (enabled !== false)
          throw invalid(
            `${slug} has no such operation. Check the name, discover its tools again, or give a "definition".`,
          );
        plan.notes.push(`${slug} has no operation ${name}. The file has it switched off, so it is skipped.`);
      }
    });
  }
  return { added, edited };
}

async function register({ context }: Plan, slug: string, added: OperationState[]): Promise<void> {
  for (const source of ['registered', 'imported'] as const) {
    const definitions = added
      .filter((state) => state.source === source)
      .map(({ definition }) => ({ definition }));
    if (definitions.length === 0) continue;
    await context.change(async (transaction) =>
      registerDefinitions(
        context,
        transaction,
        await findConnection(transaction.db, slug),
        definitions,
        source,
      ),
    );
  }
}

/** Plans the operations that are not stored yet, and gives their tool names. */
function planNewOperations({ plan, target, states, entries }: Draft, added: OperationState[]) {
  const { slug, toolPrefix } = target;
  const fresh = [...states].filter(([, state]) => !state.id).map(([name]) => name);
  const unnamed = fresh.filter((name) => !entries.get(name)?.toolName);
  const newNames = assignToolNames(toolPrefix, unnamed, plan.toolNames);
  for (const name of fresh) {
    const given = entries.get(name)?.toolName;
    if (given) newNames.set(name, given);
  }
  for (const toolName of newNames.values()) plan.toolNames.add(toolName);
  if (fresh.length > 0) {
    const shown = differences(undefined, { toolNames: [...newNames.values()].toSorted() });
    plan.create(`operations of ${slug}`, shown, async () => {
      await register(plan, slug, added);
      await nameNewOperations(plan.context, slug, newNames);
    });
  }
  return newNames;
}

/** Plans a new definition, and gives the state that it leaves. */
async function planEdit(
  { plan, target, circumstances }: Draft,
  before: PlannedState & { toolName: string },
  { description, spec }: GivenDefinition,
  definition: OperationDefinition,
): Promise<OperationState> {
  const { context } = plan;
  if (before.id && !sameJson(definition.spec, before.definition.spec))
    await protectOperationControls(context.db, context.actor, { id: before.id }, 'edit');
  const [from, to] = [before.definition, definition].map((each) =>
    definitionView(connectorFor(target.type).registration!, each),
  );
  plan.update(`operation ${before.toolName}`, { definition: { from, to } }, async () =>
    plan.run(editOperation, { id: await idOfTool(context, before.toolName), description, spec }),
  );
  const state = edit(before, definition, circumstances);
  return description === before.definition.description ? state : { ...state, writtenDescription: null };
}

export async function planOperations(
  plan: Plan,
  target: Target,
  byName: Record<string, OperationEntry>,
): Promise<void> {
  const { context } = plan;
  const circumstances = await circumstancesOf(context.db, context.actor, target.id);
  const states = await statesAfterSetup(plan, target, circumstances);
  const draft = { plan, target, circumstances, states, entries: new Map(Object.entries(byName)) };
  const { added, edited } = await readDefinitions(draft);
  requireRoom(states.size, context.config.limits);
  const newNames = planNewOperations(draft, added);

  const settings = new Map<string, Differences>();
  for (const [name, before] of states) {
    const toolName = before.toolName ?? newNames.get(name)!;
    const [entry, definition] = [draft.entries.get(name), edited.get(name)];
    plan.operations.set(toolName, before);
    if (!entry) continue;
    await plan.at(placeOf(target, name), async () => {
      const state =
        definition && entry.definition
          ? await planEdit(draft, { ...before, toolName }, entry.definition, definition)
          : before;
      // Controls go first, so that a write is never live without the approval that the file asks for.
      plan.controls(`operation ${toolName}`, before, entry.controls, async (patch) =>
        plan.run(updateOperationControls, { ...patch, id: await idOfTool(context, toolName) }),
      );
      const { changed, after } = settingsChange(state, entry, circumstances);
      settings.set(toolName, changed);
      plan.operations.set(toolName, after);
    });
  }
  planSettings(plan, target.slug, settings);
}
