'use client';

import { Sparkles } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useChange } from '@/components/bridge';
import { Chat } from '@/components/conversation/chat';
import { useConversation } from '@/components/conversation/use-conversation';
import { EmptyState, ErrorNotice } from '@/components/ui';
import { openApiIn } from '@/lib/rules/paste/openapi-in-text';
import { BuilderStep } from './builder-step';
import { wizardWith } from './to-wizard';

export function Builder() {
  const router = useRouter();
  const conversation = useConversation('chatWithBuilder', {});
  const inspect = useChange('inspectDescription', { inline: true, refresh: false });
  // Both may hold a key, so they stay in this page: the description for the next HTTP form, the words for the wizard.
  const [openapi, setOpenapi] = useState<string>();
  const [typed, setTyped] = useState<string[]>([]);

  async function send(message: string) {
    inspect.reset();
    setTyped([...typed.filter((earlier) => earlier !== message), message]);
    const pasted = openApiIn(message);
    if (!pasted) return conversation.say(message);
    const read = await inspect.run({ openapi: pasted.openapi });
    if (!read.ok) return;
    setOpenapi(pasted.openapi);
    const { title, url, auth, operationCount } = read.data;
    const way = auth
      ? Object.entries(auth)
          .map(([name, value]) => `${name} ${value}`)
          .join(', ')
      : 'not stated';
    const facts = `Operations: ${operationCount}. Address: ${url ?? 'not stated'} . Sign-in: ${way}.`;
    conversation.say(`${pasted.words}\n\nAttached: the OpenAPI description "${title}". ${facts}`);
  }

  return (
    <Chat
      conversation={conversation}
      onSend={(message) => void send(message)}
      busy={inspect.pending}
      placeholder="Connect our help desk's MCP server at https://mcp.example.com/mcp"
      hint={
        <>
          Credentials go in a field of their own, never to the model. One that is recognised here is taken out
          first.{' '}
          <button
            type="button"
            className="link"
            onClick={() =>
              router.push(wizardWith([...new Set([...typed, conversation.draft])].join('\n').trim()))
            }
          >
            Continue in the wizard
          </button>
        </>
      }
      empty={
        <EmptyState icon={<Sparkles />} title="What do you want to connect?" manual="connection-builder">
          Use your own words, or paste a vendor's snippet, a curl command or an OpenAPI description.
        </EmptyState>
      }
      call={(entry) => (
        <BuilderStep
          entry={entry}
          openapi={openapi}
          decide={(decision) => {
            if (decision.connection) setOpenapi(undefined);
            conversation.decide(decision);
          }}
        />
      )}
    >
      <ErrorNotice error={inspect.error} />
    </Chat>
  );
}
