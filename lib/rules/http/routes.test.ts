import { expect, test } from 'vitest';
import { routesOverlap } from './routes';

function route(text) {
  const [method, path, base = ''] = text.split(' ');
  return { spec: { method, path }, url: new URL(`https://example.com${base}`) };
}

test.each([
  ['GET /salaries', 'GET /Salaries/?page=2', true],
  ['GET /hr/salaries', 'GET /hr//%73alaries.json;v=1', true],
  ['GET /hr/salaries', 'GET /other%2F..%2Fhr%2Fsalaries', true],
  ['GET /hr/salaries', 'GET /salaries /hr', true],
  ['GET /salaries', 'GET /{anything}', true],
  ['GET /salaries', 'GET /sal{rest}', true],
  ['GET /people/{id}', 'GET /people/7', true],
  ['GET /a{x}', 'GET /{y}z', true],
  ['DELETE /people/{id}', 'POST /people/7?_method=DELETE', true],
  ['GET /salaries', 'POST /salaries', false],
  ['GET /salaries', 'GET /holidays', false],
  ['GET /salaries', 'GET /salaries-of-{year}', false],
  ['GET /people/{id}', 'GET /people/{id}/holidays', false],
  ['POST /jobs/{id}:cancel', 'POST /jobs/{id}:retry', false],
  ['GET /salaries /v1', 'GET /salaries /v2', false],
])('%s and %s overlap: %s', (a, b, overlap) => {
  expect([routesOverlap(route(a), route(b)), routesOverlap(route(b), route(a))]).toEqual([overlap, overlap]);
});
