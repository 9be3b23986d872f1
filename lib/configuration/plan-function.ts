import { DRAFT } from '@/lib/agents/shared';
import { createFunction } from '@/lib/functions/create-function';
import { editFunction } from '@/lib/functions/edit-function';
import { publishFunction } from '@/lib/functions/publish-function';
import { compile } from '@/lib/functions/shared';
import { sameJson } from '@/lib/rules/json';
import { functionToolName } from '@/lib/rules/tool-names';
import type { FunctionContent, FunctionEntry } from './file';
import { differences, invalid, type Plan, requireSlug } from './plan';
import { claimToolName, idsByToolName, plannedOperation, untestedAmong } from './tools';
import { functionView, type ToolsById } from './views';

/** What an agent gets by naming a function. */
export interface PlannedPin {
  slug: string;
  version: number;
  toolName: string;
  operations: string[];
  /** Not empty while it cannot be published. */
  untested: string[];
}

function planNew(plan: Plan, slug: string, { name = slug, toolName: wanted }: FunctionEntry): string {
  requireSlug(slug);
  const toolName = wanted ?? functionToolName(slug, plan.toolNames);
  plan.toolNames.add(toolName);
  plan.create(`function ${slug}`, differences(undefined, { name, toolName }), async () => {
    // A slug follows from the first name.
    const made = await plan.run(createFunction, { name: slug });
    if (name !== slug) await plan.run(editFunction, { slug, name });
    if (made.toolName === toolName) return;
    await plan.context.change(async ({ db, record }) => {
      await db.codeFunction.update({ where: { slug }, data: { toolName } });
      record({ action: 'function.named', summary: `gave the function ${name} the tool name ${toolName}` });
    });
  });
  return toolName;
}

/** Adds what agents may name, `slug` and `slug@label`, to `pins`. */
export async function planFunction(
  plan: Plan,
  slug: string,
  entry: FunctionEntry,
  tools: ToolsById,
  pins: Map<string, PlannedPin>,
): Promise<void> {
  const { context } = plan;
  const { name, toolName: wantedName, published, olderVersions, ...newest } = entry;
  const subject = `function ${slug}`;
  const stored = await context.db.codeFunction.findUnique({
    where: { slug },
    include: { versions: { orderBy: { number: 'asc' } } },
  });
  claimToolName(plan, wantedName, stored?.toolName);
  const toolName = stored?.toolName ?? planNew(plan, slug, entry);
  if (stored)
    plan.update(subject, differences(stored, { name }), () => plan.run(editFunction, { slug, name }));

  const versions = (stored?.versions ?? []).map((version) => ({
    number: version.number,
    content: functionView(version, tools),
  }));
  let draft = versions.shift()?.content;
  /** What someone wrote and has not published. */
  const work = sameJson(draft, versions.at(-1)?.content) ? undefined : draft;
  async function writeDraft(content: FunctionContent): Promise<void> {
    const operations = content.operations.map(await idsByToolName(context, content.operations));
    await plan.run(editFunction, { ...content, slug, operations });
  }
  function setDraft(content: FunctionContent): void {
    plan.update(subject, differences(draft, content), () => writeDraft(content));
    draft = content;
  }
  /** Only a draft can be published, so work in it is put back afterwards. */
  async function publishBeside(kept: FunctionContent, content: FunctionContent): Promise<void> {
    await writeDraft(content);
    try {
      await plan.run(publishFunction, { slug });
    } finally {
      await writeDraft(kept);
    }
  }

  const older = Object.entries(olderVersions).map(
    ([label, content]) => [`${slug}@${label}`, content] as const,
  );
  for (const [reference, content] of [...older, [slug, newest] as const]) {
    const { operations } = content;
    const isNewest = reference === slug;
    for (const each of operations) await plannedOperation(plan, each);
    if (isNewest && !published) return setDraft(content);
    const found = (isNewest ? versions.slice(-1) : versions).find((version) =>
      sameJson(version.content, content),
    );
    const latest = versions.at(-1)?.number;
    const version = found?.number ?? (latest ?? DRAFT) + 1;
    const untested = found ? [] : await untestedAmong(plan, operations);
    pins.set(reference, { slug, version, toolName, operations, untested });
    if (found) continue;

    if (!content.description) throw invalid('Give it a description: that tells the model when to call it.');
    await compile(context, content.source);
    if (!work && (isNewest || untested.length === 0)) setDraft(content);
    if (untested.length > 0) {
      plan.waiting.push({ subject: `function ${reference}`, untested });
      continue;
    }
    const publishedVersion = { from: latest ?? null, to: version };
    const shown = work && differences(versions.at(-1)?.content, content);
    plan.update(subject, { ...shown, publishedVersion }, () =>
      work ? publishBeside(work, content) : plan.run(publishFunction, { slug }),
    );
    versions.push({ number: version, content });
  }
}
