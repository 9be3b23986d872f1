const VOCABULARY = 20_000;

/** Paragraphs of made-up words, the same every time, in which a few words are common and most are rare. */
export function prose(characters: number): string {
  const paragraphs: string[] = [];
  let seed = 1;
  function word() {
    seed = (seed * 48_271) % 2_147_483_647;
    return `w${Math.floor(VOCABULARY ** (seed / 2_147_483_647) * 977).toString(36)}`;
  }
  for (let length = 0; length < characters; length += paragraphs.at(-1)?.length ?? 0)
    paragraphs.push(`${Array.from({ length: 80 }, word).join(' ')}.\n\n`);
  return paragraphs.join('');
}
