import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ReceivedFile } from './received-file';

function receive(text, sliceLength) {
  const file = new ReceivedFile(text.length);
  for (let start = 0; start < text.length; start += sliceLength)
    file.add(text.slice(start, start + sliceLength));
  return file.finish();
}

test('base64 gives the same bytes however its lines end and its slices fall', () => {
  const lengths = fc.integer({ min: 1, max: 20 });
  fc.assert(
    fc.property(
      fc.uint8Array({ size: 'medium' }),
      fc.constantFrom('', '\n', '\r\n'),
      lengths,
      (bytes, end, length) => {
        const text = Buffer.from(bytes)
          .toString('base64')
          .replace(/.{1,7}/g, `$&${end}`);
        expect(receive(text, length)).toEqual(Buffer.from(bytes));
      },
    ),
    { seed: 1 },
  );
});

test.each(['QQ==QUJD', 'QUJD QUJD', 'QUJDQQ', 'QUJ-QUJD', 'plain words'])('%s is not base64', (text) => {
  for (let length = 1; length <= text.length; length++)
    expect(() => receive(text, length)).toThrow('not base64');
});
