import { z } from 'zod';
import { textResult } from '@/lib/connectors/results';
import { validateArguments } from '@/lib/platform/validation/validator';
import { PermitryError } from '@/lib/rules/errors';
import type { Access, ObjectSchema } from '@/lib/rules/operation-definition';
import { accessOfTool } from './functions/decide';
import type { Gateway } from './gateway';
import type { Call } from './invoke';
import type { Policy } from './policy/policy';
import { accessOf } from './tool-catalogue';
import type { ListedTool } from './tool-list';

const name = z.string().describe('The name that search_tools gave.');
const searchInput = z.object({
  query: z.string().max(1000).describe('What you want to do and in which system, in a few words.'),
  limit: z.int().min(1).max(50).optional().describe('How many tools to return. The default is 5.'),
});
const describeInput = z.object({ name });
const callInput = z.strictObject({
  name,
  arguments: z.looseObject({}).optional().describe('As the schema from describe_tool says.'),
});

function searchTool(toolName: string, description: string, input: z.ZodObject, access: Access): ListedTool {
  const inputSchema = z.toJSONSchema(input, { io: 'input' }) as ObjectSchema;
  const annotations = { readOnlyHint: access === 'read', destructiveHint: access === 'write' };
  return { name: toolName, description, inputSchema, annotations };
}

/** What an agent lists in place of its tools. Reads and writes stay apart, so that a client can still ask before a write. */
export const SEARCH_TOOLS = [
  searchTool(
    'search_tools',
    'Finds the tools that you can use. Start here, and search again in other words if none fits.',
    searchInput,
    'read',
  ),
  searchTool(
    'describe_tool',
    "Gives one tool's whole description and the schema of its arguments.",
    describeInput,
    'read',
  ),
  searchTool('call_read_tool', 'Calls a tool whose access is "read". It changes nothing.', callInput, 'read'),
  searchTool(
    'call_write_tool',
    'Calls a tool whose access is "write". It may change or delete data.',
    callInput,
    'write',
  ),
];

const BY_NAME = new Map(SEARCH_TOOLS.map((tool) => [tool.name, tool]));

/** The search tool that a call names, if its agent is switched to them. */
function searchToolOf(policy: Policy, { caller, toolName, onlyAccess }: Call): ListedTool | undefined {
  const tool = BY_NAME.get(toolName);
  if (!tool || onlyAccess || caller.audience !== 'agent' || caller.version) return undefined;
  return policy.agents.byId.get(caller.agentId ?? '')?.toolSearch ? tool : undefined;
}

/** Turns `call_read_tool` or `call_write_tool` into the call that it stands for. Any other call stays as it is. */
export function unwrapSearchCall(policy: Policy, call: Call): Call {
  const tool = searchToolOf(policy, call);
  const inner = tool?.name.startsWith('call_') ? callInput.safeParse(call.arguments).data : undefined;
  if (!tool || !inner) return call;
  return { ...call, toolName: inner.name, arguments: inner.arguments ?? {}, onlyAccess: accessOf(tool) };
}

/** The result of a search or a describe. For a call to be made, it checks that it came through the right tool. */
export function answerSearch(
  gateway: Gateway,
  call: Call,
  argumentsJson: string,
): Promise<string> | undefined {
  const { policy } = gateway;
  if (call.onlyAccess) {
    const access = accessOfTool(policy, call.caller, call.toolName) ?? call.onlyAccess;
    if (access === call.onlyAccess) return undefined;
    throw new PermitryError(
      'invalid_arguments',
      `${call.toolName} is a ${access}. Call it through call_${access}_tool.`,
    );
  }
  const tool = searchToolOf(policy, call);
  return tool && search(gateway, call, tool, argumentsJson);
}

async function search(
  { toolLists }: Gateway,
  call: Call,
  tool: NonNullable<ReturnType<typeof searchToolOf>>,
  argumentsJson: string,
): Promise<string> {
  await validateArguments(tool.name, tool.inputSchema, argumentsJson, call);
  const catalogue = toolLists.catalogueOf(call.caller.agentId ?? '');
  const answer =
    tool.name === 'search_tools'
      ? catalogue.search(searchInput.parse(call.arguments))
      : catalogue.describe(describeInput.parse(call.arguments).name);
  return textResult(JSON.stringify(answer)).json;
}
