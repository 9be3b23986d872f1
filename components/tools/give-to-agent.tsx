'use client';

import { ChevronDown } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { NewAgent } from '@/components/agents/new-agent';
import { useChange, useLive } from '@/components/bridge';
import { Button, counted, Menu, MenuItem, NextStep } from '@/components/ui';

/** Puts tools in the draft of a new or an existing agent, and goes there to activate it. */
export function GiveToAgent({ toolIds }: { toolIds: string[] }) {
  const agents = useLive('listAgents', { limit: 1000 }).data?.items ?? [];
  const router = useRouter();
  const add = useChange('editDraft', { onSuccess: (_draft, { slug }) => router.push(`/agents/${slug}`) });
  return (
    <NextStep
      title={`${counted(toolIds.length, 'tool')} ready for agents.`}
      action={
        <>
          {agents.length > 0 && (
            <Menu
              trigger={
                <Button loading={add.pending}>
                  Add to an agent <ChevronDown />
                </Button>
              }
            >
              {agents.map(({ slug, name }) => (
                <MenuItem key={slug} onSelect={() => add.start({ slug, add: toolIds })}>
                  {name}
                </MenuItem>
              ))}
            </Menu>
          )}
          <NewAgent operations={toolIds} />
        </>
      }
    >
      No agent uses this connection yet.
    </NextStep>
  );
}
