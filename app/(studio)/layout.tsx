import type { ReactNode } from 'react';
import { load, requirePerson } from '@/app/_bridge/load';
import { PersonProvider } from '@/components/bridge/person';
import { WritesPausedNotice } from '@/components/controls/pause-writes';
import { OutOfDateNotice } from '@/components/shell/out-of-date';
import { Sidebar } from '@/components/shell/sidebar';

export default async function StudioLayout({ children }: { children: ReactNode }) {
  return (
    <PersonProvider person={await requirePerson()}>
      <a
        href="#page"
        className="fixed top-2 left-2 z-50 rounded-lg border bg-surface px-3 py-2 shadow-overlay not-focus:sr-only"
      >
        Skip to the page
      </a>
      <div className="flex min-h-dvh max-lg:flex-col">
        <Sidebar />
        <main
          id="page"
          className="mx-auto flex w-full max-w-6xl min-w-0 flex-col gap-5 px-4 pt-5 pb-16 sm:px-8 lg:pt-8"
        >
          <OutOfDateNotice />
          <WritesPausedNotice state={await load('getOrganisationControls', {})} />
          {children}
        </main>
      </div>
    </PersonProvider>
  );
}
