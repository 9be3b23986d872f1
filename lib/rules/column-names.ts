/** A heading as a name that every model provider accepts. Empty when it has no Latin letter or digit. */
export function identifierOf(heading: string): string {
  return heading
    .normalize('NFKD')
    .replaceAll(/[\p{M}'’]/gu, '')
    .toLowerCase()
    .replaceAll(/[^a-z0-9]+/g, '_')
    .slice(0, 56)
    .replaceAll(/^_|_$/g, '');
}

/** Keeps the first of each name and numbers the repeats, without taking a name that a later one has. */
export function distinctNames(names: readonly string[], reserved: readonly string[] = []): string[] {
  const given = new Set(names);
  const taken = new Set(reserved);
  const counts = new Map<string, number>();
  return names.map((name) => {
    let distinct = name;
    let count = counts.get(name) ?? 1;
    while (taken.has(distinct) || (distinct !== name && given.has(distinct))) distinct = `${name}_${++count}`;
    counts.set(name, count);
    taken.add(distinct);
    return distinct;
  });
}
