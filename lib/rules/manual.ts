/** The manual's pages that lie at the top of the package. Any other page is `docs/<name>.md`. */
export const TOP_LEVEL_PAGES = new Map([
  ['readme', 'README.md'],
  ['changelog', 'CHANGELOG.md'],
  ['contributing', 'CONTRIBUTING.md'],
  ['security-policy', 'SECURITY.md'],
]);

export const manualFileOf = (name: string) => TOP_LEVEL_PAGES.get(name) ?? `docs/${name}.md`;

export function manualNameOf(file: string): string | undefined {
  return /^docs\/([\w-]+)\.md$/.exec(file)?.[1] ?? [...TOP_LEVEL_PAGES].find(([, top]) => top === file)?.[0];
}

const PACKAGE = 'file:///';

/** Where a link on one of the manual's pages leads in the Studio. Undefined for a file that is no page. */
export function manualHref(link: string, onPage: string): string | undefined {
  const target = URL.parse(link, PACKAGE + manualFileOf(onPage));
  if (!target) return undefined;
  if (['http:', 'https:'].includes(target.protocol)) return target.href;
  const name = target.href.startsWith(PACKAGE) ? manualNameOf(target.pathname.slice(1)) : undefined;
  return name && `/manual/${name}${target.hash}`;
}
