import { expect, test } from 'vitest';
import { PermitryError } from '@/lib/rules/errors';
import { Scrubber } from '@/lib/rules/scrubber';
import { scrubError } from './sessions';

test("an error's facts are scrubbed like its message", () => {
  const secret = 'planted-in-a-fact-41d0b';
  const error = new PermitryError('upstream_error', `No ${secret}`, { fields: { key: `is ${secret}` } });
  expect(scrubError(new Scrubber([secret]), error).body).toEqual({
    code: 'upstream_error',
    message: 'No [redacted]',
    fields: { key: 'is [redacted]' },
  });
});
