import { expect, test, vi } from 'vitest';
import { Cancellation } from '@/lib/platform/cancellation';
import { PermitryError } from '@/lib/rules/errors';
import { retryAfterMs, retryReads } from './retry';

test('Retry-After is seconds or a date', () => {
  const now = Date.parse('2026-01-01T00:00:00Z');
  const headers = ['2', 'Thu, 01 Jan 2026 00:00:05 GMT', 'Wed, 31 Dec 2025 00:00:00 GMT', 'soon', undefined];
  expect(headers.map((header) => retryAfterMs(header, now))).toEqual([2000, 5000, 0, undefined, undefined]);
});

test('its two obsolete date forms are in UTC, and a negative number is no date', () => {
  vi.stubEnv('TZ', 'Pacific/Auckland');
  const headers = ['Thursday, 01-Jan-26 00:00:05 GMT', 'Thu Jan  1 00:00:05 2026', '-1'];
  const now = Date.parse('2026-01-01T00:00:00Z');
  expect(headers.map((header) => retryAfterMs(header, now))).toEqual([5000, 5000, undefined]);
});

test('a read waits as long as it is told, and a cancellation ends the wait', async () => {
  const cancellation = new Cancellation();
  const send = vi.fn(async () => ({ status: 429, retryAfter: '25' }));
  const reading = retryReads({ access: 'read', cancellation, recheck: async () => {} }, send);
  // Longer than the first back-off, so a loop that ignored the header would have sent again.
  setTimeout(() => cancellation.cancel(new PermitryError('cancelled', 'Stopped.')), 400);
  await expect(reading).rejects.toThrow('Stopped.');
  expect(send).toHaveBeenCalledOnce();
});
