import { z } from 'zod';
import { PermitryError } from '@/lib/rules/errors';
import { defineUseCase } from '@/lib/use-case/define';
import { anyPassword, newPassword } from './fields';
import { ownId, setPassword } from './members';
import { countAttempt, forgetAttempts } from './sign-in/attempts';
import { hashPassword, passwordMatches } from './sign-in/passwords';

export const changePassword = defineUseCase({
  summary: 'Change your own password. Your other sessions end.',
  route: 'POST /me/password',
  role: 'viewer',
  peopleOnly: true,
  input: z.object({
    currentPassword: anyPassword.describe('The password you have now.'),
    password: newPassword,
  }),
  async run(context, { currentPassword, password }) {
    const person = await context.db.person.findUniqueOrThrow({ where: { id: ownId(context.actor) } });
    await countAttempt(context.database, person.email);
    if (!(await passwordMatches(currentPassword, person.passwordHash))) {
      const message = 'That is not your current password.';
      throw new PermitryError('invalid_input', message, { fields: { currentPassword: message } });
    }
    const passwordHash = await hashPassword(password);
    return context.change(async ({ db, record }) => {
      if ((await db.person.count({ where: { id: person.id, passwordHash: person.passwordHash } })) === 0) {
        throw new PermitryError('conflict', 'Your password has just been changed elsewhere. Sign in again.');
      }
      await setPassword(db, person, passwordHash);
      await forgetAttempts(db, person.email);
      record({ action: 'person.password_changed', summary: 'changed their password' });
      return { id: person.id };
    });
  },
});
