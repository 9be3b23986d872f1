import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultTls, readConnectionString } from './postgres-address';

const URL = 'postgresql://app:s3cret@db.example.com:6543/shop?sslmode=verify-full';
const ADDRESS = {
  host: 'db.example.com',
  port: 6543,
  database: 'shop',
  user: 'app',
  password: 's3cret',
  tls: 'verify',
};

test.each([
  URL,
  `\ufeff  ${URL}\r\n`,
  `psql '${URL}'`,
  `# postgres://old@elsewhere/db\nexport DATABASE_URL="${URL}"`,
  `“${URL}”`,
  URL.replace('verify-full', 'require&channel_binding=require'),
  URL.replace('verify-full', 'require&sslrootcert=system'),
  URL.replace('postgresql', 'postgresql+psycopg'),
  'jdbc:postgresql://db.example.com:6543/shop?user=app&password=s3cret&ssl=true',
  "host=db.example.com port = 6543 dbname=shop\nuser=app password='s3cret' sslmode=verify-full",
])('reads %j', (text) => expect(readConnectionString(text)).toEqual(ADDRESS));

test('reads passwords as people paste them, and an IPv6 host', () => {
  expect(readConnectionString('postgres://app:p@ss#w/o:rd@[::1]/shop')).toMatchObject({
    password: 'p@ss#w/o:rd',
    host: '::1',
    database: 'shop',
  });
});

test("Prisma's schema keeps its capitals", () => {
  const paths = ['schema=Sales', 'schema=sales', 'currentSchema=Sales,public'];
  expect(paths.map((path) => readConnectionString(`${URL}&${path}`).searchPath)).toEqual([
    '"Sales"',
    'sales',
    'Sales,public',
  ]);
});

test('any escaped password comes back whole', () => {
  const password = fc.string({ unit: 'grapheme', minLength: 1 });
  const read = (text: string) =>
    readConnectionString(`postgres://app:${encodeURIComponent(text)}@db/shop`).password;
  fc.assert(
    fc.property(password, (text) => read(text) === text),
    { seed: 4 },
  );
});

test.each([
  [`${URL}&sslrootcert=ca.pem`, /reads no file/],
  [`${URL}&sslkey=client.key`, /reads no file/],
  [`${URL}&hostaddr=192.0.2.1`, /both/],
  [`${URL}\n${URL}`, /more than one/],
  ['postgres://app:100%@db/shop', /%25/],
  ['postgres://app:two words@db/shop', /%20/],
  ['postgres://app:[YOUR-PASSWORD]@db/shop', /placeholder/],
  ['postgres://app@one:5432,two:5432/shop', /several hosts/],
  ['Host=db;Username=app;Password=s3cret', /semicolons/],
  ['mysql://app@db/shop', /No host/],
])('names what is wrong with %j', (text, message) =>
  expect(() => readConnectionString(text)).toThrow(message),
);

test('only loopback goes without TLS by default', () => {
  expect(['localhost', '127.0.0.1', 'db', '127.0.0.1.example.com'].map(defaultTls)).toEqual([
    'off',
    'off',
    'verify',
    'verify',
  ]);
});
