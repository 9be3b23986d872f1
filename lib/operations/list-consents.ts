import { z } from 'zod';
import { defineUseCase } from '@/lib/use-case/define';
import { pageInput, toPage } from '@/lib/use-case/paging';
import { toStored } from './store';
import { summariseOperation } from './view';

export const listConsents = defineUseCase({
  summary:
    'List, across connections, the enabled operations whose consent is pending, or what has consent given or revoked.',
  route: 'GET /consents',
  role: 'viewer',
  input: z.object({
    consent: z.enum(['pending', 'granted', 'revoked']).default('pending').describe('Which ones to list.'),
    ...pageInput,
  }),
  async run({ db }, { consent, limit, cursor }) {
    const rows = await db.operation.findMany({
      where: {
        consent,
        toolName: { gt: cursor },
        ...(consent !== 'revoked' && { enabled: true, OR: [{ access: 'write' }, { twinOf: { not: null } }] }),
      },
      include: { connection: { select: { slug: true, name: true, address: true } } },
      orderBy: { toolName: 'asc' },
      take: limit + 1,
    });
    const items = rows.map((row) => ({ ...summariseOperation(toStored(row)), connection: row.connection }));
    return toPage(items, limit, ({ toolName }) => toolName);
  },
});
