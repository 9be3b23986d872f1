import { z } from 'zod';
import { slugInput } from '@/lib/connections/find';
import { suppliedBy } from '@/lib/connectors/http/setup';
import { PermitryError } from '@/lib/rules/errors';
import { sizeText } from '@/lib/rules/size-text';
import { defineUseCase } from '@/lib/use-case/define';
import { findHttpConnection } from './find';

export const readCurl = defineUseCase({
  summary:
    'Draft an HTTP operation from a curl command, without its credential or its values. Nothing is run or saved.',
  route: 'POST /connections/{slug}/curl',
  role: 'operator',
  input: z.object({ ...slugInput, text: z.string().describe('A curl command.') }),
  async run({ db, config, gateway }, { slug, text }) {
    const { pasteBytes } = config.limits;
    if (Buffer.byteLength(text) > pasteBytes)
      throw new PermitryError(
        'too_large',
        `That paste is over the limit of ${sizeText(pasteBytes)}. Paste one command with a short body, or raise PERMITRY_MAX_PASTE_BYTES.`,
      );
    const { connection, settings } = await findHttpConnection(db, slug);
    const { draftFromCurl } = await import('@/lib/rules/http/curl');
    const draft = draftFromCurl(text, { address: settings.url, supplied: suppliedBy(settings) });
    // Whatever passes through a session is scrubbed of the connection's credential.
    return gateway.withSession(connection.id, () => Promise.resolve(draft));
  },
});
