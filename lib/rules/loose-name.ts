/** The name as a lenient system reads it: `Key` and `key[x]` both land in `key`. */
export const looseName = (name: string) =>
  name
    .replace(/(?<=.)\[.*/s, '')
    .trim()
    .toLowerCase();
