import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { showControls } from '@/lib/controls/change-controls';
import { defineUseCase } from '@/lib/use-case/define';
import { isOpenTo } from './create-agent-key';
import { exampleToolOf } from './example-tool';
import { EMPTY_RESOURCES, readResources } from './resources';
import { agentSlug, DRAFT, findAgent, latestVersionOf } from './shared';

export const getAgent = defineUseCase({
  summary: 'Show an agent, and whether its draft has unsaved changes.',
  route: 'GET /agents/{slug}',
  role: 'viewer',
  input: z.object({ slug: agentSlug }),
  async run({ db, actor, config, gateway: { policy } }, { slug }) {
    const agent = await findAgent(db, slug);
    const { id, name, description, activeVersion, openToEveryone } = agent;
    const latestVersion = await latestVersionOf(db, id);
    const draft = await readResources(db, id, DRAFT);
    const latest = latestVersion ? await readResources(db, id, latestVersion) : EMPTY_RESOURCES;
    const members = await db.agentMember.findMany({ where: { agentId: id } });
    await policy.current();
    return {
      id,
      slug,
      name,
      description,
      activeVersion,
      latestVersion,
      assignedInDraft: draft.operations.length + draft.functions.length,
      functionsInDraft: draft.functions,
      scriptSteps: draft.script.length,
      draftChanged: !isDeepStrictEqual(draft, latest),
      toolSearch: agent.toolSearch,
      openToEveryone,
      paused: showControls(agent).controls.paused ?? false,
      members: members.map(({ personId }) => personId),
      hasKeys: (await db.agentKey.findFirst({ where: { agentId: id }, select: { id: true } })) !== null,
      openToYou: await isOpenTo(db, agent, actor),
      exampleTool: exampleToolOf(policy, id),
      gatewayUrl: config.publicUrl,
    };
  },
});
