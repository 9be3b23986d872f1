import { v7 as uuid } from 'uuid';
import { createConnection } from '@/lib/connections/create-connection';
import { type FoundConnection, protectOrganisationModel } from '@/lib/connections/find';
import { storedGrantId } from '@/lib/connections/grants';
import { setUpConnectionAgain, withStoredCredential } from '@/lib/connections/set-up-connection-again';
import { proveSetup, readSetup, type ReadSetup, refuseUnknownFields } from '@/lib/connections/setup';
import { updateConnection } from '@/lib/connections/update-connection';
import { connectorFor } from '@/lib/connectors/registry';
import { updateConnectionControls } from '@/lib/controls/connection-controls';
import { planDiscovery } from '@/lib/operations/apply-discovery';
import { isAdminInPerson } from '@/lib/operations/store';
import { type JsonObject, own, sameJson } from '@/lib/rules/json';
import { uniqueSlug } from '@/lib/rules/slugs';
import { defaultToolPrefix } from '@/lib/rules/tool-names';
import { fillReferences, isReservedVariable, isVariableName, referencesIn } from '@/lib/rules/variables';
import { voidsApprovals } from '@/lib/connections/save';
import type { ConnectionEntry } from './file';
import { differences, invalid, type Plan, requireSlug } from './plan';
import { planOperations, type Target } from './plan-operations';

/** The setup with its variables filled in, or undefined when the stored one is to stay. */
function fillSetup(
  { options, notes }: Plan,
  slug: string,
  { type, setup = {} }: ConnectionEntry,
  exists: boolean,
) {
  refuseUnknownFields(connectorFor(type), setup);
  const names = referencesIn(setup);
  if (!names.every(isVariableName))
    throw invalid('Write a variable as ${NAME}, with only letters, digits and _.');
  if (names.some(isReservedVariable))
    throw invalid('A file cannot use a variable whose name starts with PERMITRY_.');
  const missing = names.filter((name) => own(options.variables, name) === undefined).join(', ');
  if (!missing) return fillReferences(setup, (name) => options.variables[name]!) as JsonObject;
  if (!exists) throw invalid(`Set ${missing} in the environment.`);
  if (!options.keepCredentials)
    throw invalid(`Set ${missing} in the environment, or add --keep-credentials.`);
  notes.push(`The setup of ${slug} was not compared or changed, for want of ${missing}.`);
  return undefined;
}

/** A dry run is how a file from someone else gets reviewed, so it sends no variable to an address that the file names. */
function skipsTest(plan: Plan, slug: string, { setup }: ConnectionEntry): boolean {
  const { dryRun, testSetups } = plan.options;
  const names = referencesIn(setup ?? {});
  if (!dryRun || testSetups || names.length === 0) return false;
  plan.untested.add(slug);
  plan.notes.push(
    `The setup of ${slug} was not tested, since that sends ${names.join(', ')} to the addresses in it. Add --test-setups once you trust them.`,
  );
  return true;
}

async function planNew(plan: Plan, slug: string, entry: ConnectionEntry): Promise<Target | undefined> {
  const { type, name = slug, description, toolPrefix = defaultToolPrefix(slug) } = entry;
  requireSlug(slug);
  if (entry.signIn)
    throw invalid(
      `It needs an OAuth sign-in. Add it in the Studio, named so that its slug is ${slug}, then apply again.`,
    );
  const fields = fillSetup(plan, slug, entry, false);
  const setup = readSetup(type, fields);
  const proof = skipsTest(plan, slug, entry) ? undefined : await proveSetup(plan.context, setup);
  const shown = differences(undefined, { type, name, address: setup.prepared.address });
  plan.create(`connection ${slug}`, shown, async () => {
    // A slug follows from the first name.
    const firstName = uniqueSlug(name, [], type) === slug ? name : slug;
    await plan.run(createConnection, { ...fields, type, name: firstName, description, toolPrefix });
    if (firstName !== name) await plan.run(updateConnection, { slug, name });
  });
  return proof && { id: uuid(), slug, type, toolPrefix, replacement: { setup, proof, moved: false } };
}

const holdsSecret = (...setups: (ReadSetup | undefined)[]) =>
  setups.some((setup) => setup?.connector.secretValues(setup.prepared.secret).length);

/**
 * For a setup that can differ only in its credential. The system must accept that first, and the two are compared
 * only when a difference replaces the stored one, so nobody can try one guess after another.
 */
async function planBlindly(
  plan: Plan,
  { id, slug, type, toolPrefix, modelOf, origin }: FoundConnection,
  fields: JsonObject,
  setup: ReadSetup,
  differs: () => boolean,
): Promise<Target> {
  const { context } = plan;
  if (modelOf) {
    plan.notes.push(`The credential of ${slug} was not compared or changed: it is the organisation's model.`);
    return { id, slug, type, toolPrefix };
  }
  const proof = await proveSetup(context, setup, undefined, { id, origin });
  const { fresh } = await planDiscovery(context, context.db, id, proof.discovery, { source: proof.source });
  plan.steps.push({
    action: 'update',
    subject: `connection ${slug}`,
    fields: { credential: { from: '(stored)', to: "(the file's)" } },
    run: () => plan.run(setUpConnectionAgain, { ...fields, slug }),
    // Later steps count on the operations that the test found.
    ...(fresh.length === 0 && { isNeeded: () => Promise.resolve(differs()) }),
  });
  return { id, slug, type, toolPrefix, replacement: { setup, proof, moved: false } };
}

async function planExisting(
  plan: Plan,
  connection: FoundConnection,
  entry: ConnectionEntry,
): Promise<Target> {
  const { context } = plan;
  const { id, slug, type, toolPrefix } = connection;
  if (entry.type !== type)
    throw invalid(`${slug} is a ${type} connection here. Use another slug, or delete it first.`);
  if ((entry.toolPrefix ?? toolPrefix) !== toolPrefix)
    throw invalid(`Its tool prefix is "${toolPrefix}", and that never changes.`);
  const fields = entry.setup && fillSetup(plan, slug, entry, true);
  if (!fields) return { id, slug, type, toolPrefix };

  const given = readSetup(type, fields);
  const moved = given.prepared.origin !== connection.origin;
  // A new credential would end the sign-in, which only a person in the Studio can make again.
  const grantId = await storedGrantId(context.db, connection);
  if (grantId && moved)
    throw invalid('Its OAuth sign-in is for another address. Set it up again in the Studio.');
  const stored = moved ? undefined : await withStoredCredential(context, connection, given);
  const setup: ReadSetup = grantId && stored ? stored : given;
  const cleared = Object.fromEntries(Object.keys(connection.settings as object).map((name) => [name, null]));
  const wanted = JSON.parse(JSON.stringify(setup.prepared.settings)) as JsonObject;
  const changed = differences(connection.settings as object, { ...cleared, ...wanted });
  const differs = () => !sameJson(stored?.prepared.secret, setup.prepared.secret);
  // Whether a guess equals the stored credential is not for an operator to learn, so their plan never depends on it.
  const blind = !grantId && !isAdminInPerson(context.actor) && holdsSecret(given, stored);
  if (blind && stored && Object.keys(changed).length === 0) {
    if (!plan.options.dryRun) return planBlindly(plan, connection, fields, given, differs);
    plan.notes.push(`The credential of ${slug} was not compared: only an admin's dry run does that.`);
    return { id, slug, type, toolPrefix };
  }
  if (blind || differs()) changed.credential = { from: '(stored)', to: blind ? "(the file's)" : '(new)' };
  if (Object.keys(changed).length === 0) return { id, slug, type, toolPrefix };

  protectOrganisationModel(connection, context.actor);
  const proof = skipsTest(plan, slug, entry)
    ? undefined
    : await proveSetup(context, setup, grantId, connection);
  plan.update(`connection ${slug}`, changed, () =>
    plan.run(setUpConnectionAgain, { ...fields, slug, keepCredential: grantId !== undefined }),
  );
  return {
    id,
    slug,
    type,
    toolPrefix,
    replacement: proof && { setup, proof, moved: voidsApprovals(connection, setup), grantId },
  };
}

export async function planConnection(plan: Plan, slug: string, entry: ConnectionEntry): Promise<void> {
  const { db, actor } = plan.context;
  const { name, description, enabled, sendLabels } = entry;
  const stored = await db.connection.findUnique({ where: { slug }, include: { modelOf: true } });
  const target = stored ? await planExisting(plan, stored, entry) : await planNew(plan, slug, entry);

  const subject = `connection ${slug}`;
  const present = stored ?? { name, description, enabled: true, sendLabels: false };
  const changed = differences(present, { name, description, enabled, sendLabels });
  if (stored && changed.enabled?.to) protectOrganisationModel(stored, actor);
  plan.controls(subject, stored, entry.controls, (patch) =>
    plan.run(updateConnectionControls, { ...patch, slug }),
  );
  plan.update(subject, changed, (patch) => plan.run(updateConnection, { ...patch, slug }));
  if (target) await planOperations(plan, target, entry.operations);
  else plan.notes.push(`The operations of ${slug} are not known until it is tested.`);
}
