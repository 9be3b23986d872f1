import { z } from 'zod';
import { uniqueSlug } from '@/lib/rules/slugs';
import { defineUseCase } from '@/lib/use-case/define';
import { EMPTY_RESOURCES, operationIds, writeResources } from './resources';
import { agentDescription, agentName, DRAFT } from './shared';

export const createAgent = defineUseCase({
  summary: 'Make an agent. It has only a draft, so it can call nothing yet.',
  route: 'POST /agents',
  role: 'operator',
  input: z.object({
    name: agentName,
    description: agentDescription.default(''),
    operations: operationIds.default([]).describe('Operation ids that its draft starts with.'),
  }),
  run: ({ change, actor }, { name, description, operations }) =>
    change(async ({ db, record }) => {
      const taken = await db.agent.findMany({ select: { slug: true } });
      const slug = uniqueSlug(
        name,
        taken.map((agent) => agent.slug),
        'agent',
      );
      const { id: agentId } = await db.agent.create({ data: { slug, name, description } });
      await writeResources(
        db,
        { agentId, number: DRAFT, savedBy: actor.name },
        { ...EMPTY_RESOURCES, operations },
      );
      record({ action: 'agent.created', summary: `made the agent ${name}`, agentId });
      return { slug };
    }),
});
