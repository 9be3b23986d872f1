import { z } from 'zod';
import { slugInput } from '@/lib/connections/find';
import { markChanged, stageDocument } from '@/lib/connectors/knowledge/document-store';
import { readDocument } from '@/lib/connectors/knowledge/read-document';
import { documentTooLarge } from '@/lib/rules/document-formats';
import { type ErrorBody, isPermitryError, PermitryError } from '@/lib/rules/errors';
import { type Context, defineUseCase, type Transaction } from '@/lib/use-case/define';
import { documentTotals, findKnowledgeBase } from './documents';

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

const upload = z
  .strictObject({
    name: z
      .string()
      .trim()
      .normalize('NFC')
      .max(255)
      .regex(/^[^\p{Cc}\p{Cs}]+$/u, 'Give the file a name on one line.')
      .describe("The file's name. Its extension says how it is read."),
    content: z.union([z.string(), z.file()]).optional().describe("The file's bytes in base64."),
    text: z.string().optional().describe('In place of `content`, for a text format.'),
  })
  .refine(
    ({ content, text }) => (content === undefined) !== (text === undefined),
    'Give `content` or `text`.',
  );

/** A multipart body gives one file or several, each with its own name. */
const asUploads = (given: unknown) =>
  [given ?? []].flat().map((item) => (item instanceof File ? { name: item.name, content: item } : item));

type Upload = z.output<typeof upload>;
type Staged = Awaited<ReturnType<typeof stage>>;

export const uploadDocuments = defineUseCase({
  summary: 'Add documents to a knowledge base. Each one that cannot be read is listed with the reason.',
  route: 'POST /connections/{slug}/documents',
  role: 'operator',
  input: z.object({
    ...slugInput,
    documents: z
      .preprocess(asUploads, z.array(upload).min(1).max(100))
      .describe('PDF, DOCX, HTML, Markdown, text or CSV files. In a multipart body, the files themselves.'),
    replace: z
      .union([z.boolean(), z.stringbool()])
      .default(false)
      .describe('Replace a document that has the same name.'),
    encoding: z
      .string()
      .refine(isEncoding, 'That is not the name of an encoding, such as windows-1252.')
      .optional()
      .describe('For text files that are not UTF-8, such as windows-1252.'),
  }),
  maxBytes: (limits) => Math.ceil(limits.documentBytes * 1.4) + limits.requestBytes,
  async run(context, { slug, documents, replace, encoding }) {
    const base = await findKnowledgeBase(context.db, slug);
    const failed: ({ name: string } & ErrorBody)[] = [];
    const eachOrReason = async <In extends { name: string }, Out>(
      items: In[],
      work: (item: In) => Promise<Out>,
    ) => {
      const done: Out[] = [];
      for (const item of items) {
        try {
          done.push(await work(item));
        } catch (error) {
          if (!isPermitryError(error)) throw error;
          failed.push({ name: item.name, ...error.body });
        }
      }
      const [first] = failed;
      if (done.length > 0 || !first) return done;
      throw new PermitryError(first.code, `${first.name}: ${first.message}`, { failed });
    };

    const names = new Set<string>();
    const staged = await eachOrReason(documents, async (file) => {
      if (names.has(file.name))
        throw new PermitryError('conflict', 'Another file in this upload has this name.');
      names.add(file.name);
      return stage(context, file, encoding);
    });
    try {
      const added = await context.change(async (transaction) => {
        const { passages } = await documentTotals(transaction.db, base.id);
        const target = { ...base, replace, room: context.config.limits.passagesPerBase - passages };
        await markChanged(transaction.db, (await findKnowledgeBase(transaction.db, slug)).id);
        return eachOrReason(staged, (document) => publish(transaction, target, document));
      });
      return { added, failed };
    } finally {
      const unpublished = { id: { in: staged.map(({ id }) => id) }, keepUntil: { not: null } };
      await context.db.knowledgeDocument.updateMany({ where: unpublished, data: { keepUntil: null } });
    }
  },
});

async function stage(
  { config, database, actor }: Context,
  { name, content, text = '' }: Upload,
  encoding?: string,
) {
  const bytes =
    typeof content === 'string'
      ? Buffer.byteLength(content, 'base64')
      : (content?.size ?? Buffer.byteLength(text));
  if (bytes > config.limits.documentBytes)
    throw new PermitryError('too_large', documentTooLarge(config.limits.documentBytes));
  const file = {
    name,
    content: content ?? new Blob([text]),
    encoding: content === undefined ? 'utf-8' : encoding,
  };
  const { pages, ...stored } = await stageDocument(
    database,
    { name, bytes, uploadedBy: actor.name },
    (store) => readDocument(file, config.limits, store),
  );
  return { ...stored, name, bytes, ...pages };
}

/** Makes a staged document the one of its name, so that a search sees the old text or the new, never both. */
async function publish(
  { db, record }: Transaction,
  base: { id: string; name: string; replace: boolean; room: number },
  document: Staged,
) {
  const { id, name } = document;
  const old = await db.knowledgeDocument.findUnique({
    where: { connectionId_name: { connectionId: base.id, name } },
    select: { id: true, passageCount: true },
  });
  if (old && !base.replace)
    throw new PermitryError('conflict', 'A document has this name already. Replace it, or rename the file.');
  const growth = document.passageCount - (old?.passageCount ?? 0);
  if (growth > Math.max(base.room, 0)) {
    throw new PermitryError(
      'too_large',
      'This knowledge base is full. Delete documents, start another one, or raise PERMITRY_MAX_PASSAGES.',
    );
  }
  const { count } = await db.knowledgeDocument.updateMany({
    where: { id, keepUntil: { gt: new Date() } },
    data: { keepUntil: null },
  });
  if (count === 0) throw new PermitryError('timeout', 'The upload took too long. Send fewer files at once.');
  base.room -= growth;
  if (old) await db.knowledgeDocument.updateMany({ where: { id: old.id }, data: { connectionId: null } });
  await db.knowledgeDocument.updateMany({ where: { id }, data: { connectionId: base.id } });
  record({
    action: old ? 'document.replaced' : 'document.added',
    summary: old ? `replaced ${name} in ${base.name}` : `added ${name} to ${base.name}`,
    connectionId: base.id,
  });
  return { ...document, replaced: old !== null };
}
