import { outline } from './parse-sql';
import type { Statement } from './statement';

const wordsOf = (text: string) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}_$]+/gu, ' ')} `;

/** Tells whether another statement names a table that this one does or, where it has none, a routine that it calls. */
export async function twinsOfStatement({ sql, compiled }: Statement) {
  const { tables, routines } = await outline(compiled?.text ?? sql);
  const names = (tables.length > 0 ? tables : routines).map(wordsOf);
  function includes(other: Statement): boolean {
    const words = wordsOf(other.sql);
    // A name written with Unicode escapes could be any.
    return other.sql === sql || /u&"/i.test(other.sql) || names.some((name) => words.includes(name));
  }
  return { includes };
}
