import { z } from 'zod';
import { PermitryError } from '@/lib/rules/errors';
import { defineUseCase } from '@/lib/use-case/define';
import { pageNames, readPage } from './pages';

export const getManualPage = defineUseCase({
  summary: 'Read a page of the manual of this release, as Markdown.',
  route: 'GET /manual/{name}',
  role: 'viewer',
  input: z.object({ name: z.string().max(100).describe('The name of the page, such as `agents`.') }),
  async run(_context, { name }) {
    if (!(await pageNames()).includes(name))
      throw new PermitryError(
        'not_found',
        'The manual has no page of that name. List its pages to find one.',
      );
    return readPage(name);
  },
});
