import { isJSONRPCRequest, isSpecType } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPlainRequest } from './plain-request';

const often = (...usual) => fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 4 }, fc.jsonValue());
const fields = (model, ...requiredKeys) => fc.record(model, { requiredKeys });

test('a call is answered by us exactly when the guards of the SDK accept it', () => {
  const params = fields(
    { name: often('echo'), arguments: often({}, { a: 1 }), _meta: fields({ progressToken: often(1, 'a') }) },
    'name',
  );
  const message = fields(
    {
      jsonrpc: often('2.0'),
      id: often(1, 'a'),
      method: fc.constant('tools/call'),
      params,
      result: often({}),
    },
    'jsonrpc',
    'id',
    'method',
    'params',
  );
  const verdicts = new Set();
  fc.assert(
    fc.property(message, (given) => {
      const accepted = isJSONRPCRequest(given) && isSpecType.CallToolRequestParams(given.params);
      verdicts.add(accepted);
      expect(readPlainRequest({ header() {} }, given) !== undefined).toBe(accepted);
    }),
    { seed: 7, numRuns: 1000 },
  );
  expect(verdicts.size).toBe(2);
});
