import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packageRoot } from '@/lib/platform/paths';
import { manualFileOf, manualNameOf, TOP_LEVEL_PAGES } from '@/lib/rules/manual';

/** A page is read only by a name from this list, so no input becomes a path. */
export async function pageNames(): Promise<string[]> {
  const files = await readdir(join(packageRoot, 'docs'));
  return [...files.flatMap((file) => manualNameOf(`docs/${file}`) ?? []), ...TOP_LEVEL_PAGES.keys()];
}

export async function readPage(name: string) {
  const markdown = await readFile(join(packageRoot, manualFileOf(name)), 'utf8');
  return { name, title: /^# (.+)/.exec(markdown)?.[1]?.replaceAll('`', '') ?? name, markdown };
}
