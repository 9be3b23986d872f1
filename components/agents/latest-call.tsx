'use client';

import { OutcomeBadge } from '@/components/activity/outcome';
import { useLive } from '@/components/bridge';
import { Code, Notice, RelativeTime } from '@/components/ui';

const POLL_MS = 2000;

/** Tells someone who is setting up a client whether its call arrived, and what became of it. */
export function LatestCall({ slug }: { slug: string }) {
  const { data } = useLive('listCalls', { agent: slug, limit: 1 }, { everyMs: POLL_MS });
  if (!data) return null;
  const [call] = data.items;
  if (!call) return <Notice>No call has arrived yet. The first one shows here.</Notice>;
  return (
    <Notice tone={call.outcome === 'ok' ? 'ok' : 'neutral'}>
      Latest call, <RelativeTime at={call.at} />: <Code>{call.toolName}</Code> <OutcomeBadge item={call} />
      {call.error && <p className="mt-1 line-clamp-3">{call.error.message}</p>}
    </Notice>
  );
}
