import { Lock } from 'lucide-react';
import { ButtonLink, EmptyState } from '@/components/ui';

export const metadata = { title: 'No access' };

export default function NoAccessPage() {
  return (
    <EmptyState
      icon={<Lock />}
      manual="people#roles"
      title="Your role does not open this page"
      action={<ButtonLink href="/people">See who the admins are</ButtonLink>}
    >
      An admin can change your role.
    </EmptyState>
  );
}
