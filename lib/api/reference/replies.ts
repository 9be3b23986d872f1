import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Gateway } from '@/lib/gateway/gateway';
import type { scriptOf } from '@/lib/gateway/script';
import { packageRoot } from '@/lib/platform/paths';
import type { ErrorBody } from '@/lib/rules/errors';
import type { JsonObject } from '@/lib/rules/json';
import type { JsonSchema } from '@/lib/rules/operation-definition';
import type { Page } from '@/lib/use-case/paging';
import type { OutputOf, UseCaseName } from '@/lib/use-case/registry';

/** The routes of `AgentRoutes` write their own text, so they return no type. */
interface AgentOutputs {
  agentListTools: Page<ReturnType<Gateway['toolLists']['shownTo']>[number]>;
  agentCallTool: {
    content: (JsonObject & { type: string })[];
    structuredContent?: unknown;
    isError?: boolean;
  };
  agentGetScript: Pick<ReturnType<typeof scriptOf>, 'steps'> & { instructions: string | null };
  agentCreateSession: { key: string; expiresAt: Date };
  agentLabelRun: { runId: string; labels: Record<string, string> };
}

type ByMediaType<Output> = [Output] extends [Response]
  ? { '*/*': unknown }
  : [Output] extends [AsyncIterable<infer Line>]
    ? { 'application/x-ndjson': Line }
    : { 'application/json': Output };

/** What each route sends. `scripts/build/reply-schemas.js` turns this type into the file that is read below. */
export type Replies = { [Name in UseCaseName]: ByMediaType<OutputOf<Name>> } & {
  [Name in keyof AgentOutputs]: ByMediaType<AgentOutputs[Name]>;
} & { failure: ByMediaType<{ error: ErrorBody }> };

export type ReplyContent = Record<string, { schema: JsonSchema }>;

/** By route name. Empty under `npm run dev`, which skips that step of the build. */
export function readReplies(): Record<string, ReplyContent> {
  const file = join(packageRoot, 'dist', 'replies.json');
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Record<string, ReplyContent>) : {};
}
