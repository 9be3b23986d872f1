import { z } from 'zod';
import { PermitryError } from '@/lib/rules/errors';
import { sizeText } from '@/lib/rules/size-text';
import { defineUseCase } from '@/lib/use-case/define';

export const readPaste = defineUseCase({
  summary: "Find the remote MCP servers in a vendor's set-up text. Nothing is run, contacted or stored.",
  route: 'POST /paste',
  role: 'operator',
  input: z.object({
    text: z
      .string()
      .describe('A "claude mcp add" line, a block of client settings, an install link or an address.'),
  }),
  async run({ config }, { text }) {
    const { pasteBytes } = config.limits;
    if (Buffer.byteLength(text) > pasteBytes) {
      throw new PermitryError(
        'too_large',
        `That paste is over the limit of ${sizeText(pasteBytes)}. Paste only the part about the server, or raise PERMITRY_MAX_PASTE_BYTES.`,
      );
    }
    const reader = await import('@/lib/rules/paste/read-paste');
    const servers = reader.readPaste(text);
    return {
      servers: servers.map(({ blanks, ...server }) => ({ ...server, needs: blanks.map(({ name }) => name) })),
      /** For each server, where each of its `needs` goes. */
      blanks: servers.map(({ blanks }) => blanks),
    };
  },
});
