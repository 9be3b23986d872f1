import { z } from 'zod';
import { defineUseCase } from '@/lib/use-case/define';
import { pageNames, readPage } from './pages';

/** A match in the title counts for more than any number in the text. */
const TITLE_WEIGHT = 1_000_000;

export const listManualPages = defineUseCase({
  summary: 'List the pages of the manual, or find those that mention something, best first.',
  route: 'GET /manual',
  role: 'viewer',
  input: z.object({ search: z.string().max(200).default('').describe('A word or a phrase.') }),
  async run(_context, { search }) {
    const plain = (text: string) => text.toLowerCase().replace(/\s+/g, ' ').trim();
    const phrase = plain(search);
    const mentions = (text: string) => (phrase ? plain(text).split(phrase).length - 1 : 1);
    const pages = await Promise.all((await pageNames()).map(readPage));
    const items = pages
      .map(({ name, title, markdown }) => ({
        name,
        title,
        score: mentions(title) * TITLE_WEIGHT + mentions(markdown),
      }))
      .filter(({ score }) => score > 0)
      .toSorted((a, b) => b.score - a.score || a.title.localeCompare(b.title))
      .map(({ name, title }) => ({ name, title }));
    return { items, nextCursor: null };
  },
});
