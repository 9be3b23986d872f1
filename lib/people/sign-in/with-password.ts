import { z } from 'zod';
import { PermitryError } from '@/lib/rules/errors';
import { parseInput } from '@/lib/use-case/parse-input';
import { contextFor } from '@/lib/use-case/run';
import type { Services } from '@/lib/use-case/services';
import { anyPassword, email } from '../fields';
import { countAttempt, countAttemptOfKnownBrowser, forgetAttempts } from './attempts';
import { isKnownBrowser } from './known-browsers';
import { actorOf, openSession } from './open-session';
import { passwordMatches } from './passwords';

const credentials = z.object({ email, password: anyPassword });

const wrong = () =>
  new PermitryError('unauthorized', 'That email and password do not match. Check both and try again.');

export async function openWithPassword(
  services: Services,
  input: unknown,
  address?: string,
  mark = '',
): Promise<string> {
  const given = parseInput(credentials, input);
  const person = await services.db.person.findUnique({ where: { email: given.email } });
  const known = person?.passwordHash && isKnownBrowser(services.sessionSecret, person.passwordHash, mark);
  if (known) await countAttemptOfKnownBrowser(services.database, given.email, mark);
  else await countAttempt(services.database, given.email, address);
  const matches = await passwordMatches(given.password, person?.passwordHash);
  if (!person || !matches) throw wrong();

  return contextFor(services, actorOf(person)).change(async (transaction) => {
    const { db } = transaction;
    // The password may have been changed while it was being checked.
    if ((await db.person.count({ where: { id: person.id, passwordHash: person.passwordHash } })) === 0)
      throw wrong();
    const provider = await db.identityProvider.findFirst({ where: { required: true } });
    if (provider && person.role !== 'admin')
      throw new PermitryError(
        'forbidden',
        `Only admins can use a password here. Sign in with ${provider.name}.`,
      );
    await forgetAttempts(db, given.email, known ? undefined : address);
    return openSession(transaction, person, 'with a password');
  });
}
