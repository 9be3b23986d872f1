'use client';

import { Compass, Lock, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, ButtonLink } from '@/components/ui';

interface StatusPageProps {
  icon: ReactNode;
  title: string;
  action: ReactNode;
  children: ReactNode;
}

function StatusPage({ icon, title, action, children }: StatusPageProps) {
  return (
    <div className="mx-auto flex w-full max-w-md flex-col items-center px-4 pt-[18dvh] text-center">
      <span className="mb-4 grid size-11 place-items-center rounded-xl bg-accent-soft text-accent *:size-5">
        {icon}
      </span>
      <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
      <p className="mt-1.5 text-pretty text-muted">{children}</p>
      <div className="mt-5 flex flex-wrap justify-center gap-2">{action}</div>
    </div>
  );
}

export function NotFoundPage() {
  return (
    <StatusPage
      icon={<Compass />}
      title="There is nothing at this address"
      action={<ButtonLink href="/">Go to Home</ButtonLink>}
    >
      It may have been deleted, or the link may be mistyped.
    </StatusPage>
  );
}

export function NoAccessPage() {
  return (
    <StatusPage
      icon={<Lock />}
      title="Your role does not open this page"
      action={<ButtonLink href="/people">See who the admins are</ButtonLink>}
    >
      An admin can change your role.
    </StatusPage>
  );
}

export function ErrorPage({ error }: { error: Error & { digest?: string } }) {
  return (
    <StatusPage
      icon={<TriangleAlert />}
      title="This page could not be shown"
      action={<Button onClick={() => location.reload()}>Try again</Button>}
    >
      {error.digest
        ? `If it happens again, look for ${error.digest} in the server's log.`
        : 'Check that Permitry is running and that you can reach it.'}
    </StatusPage>
  );
}
