import { load } from '@/app/_bridge/load';
import { ManualText } from '@/components/manual/manual-text';
import { ButtonLink, PageHeader } from '@/components/ui';

export const metadata = { title: 'Manual' };

/** The README's list of pages, ordered by the reader's jobs. */
const CONTENTS = /^## The manual$([^]+?)(?=^## |(?![^]))/m;

export default async function ManualPage() {
  const { name, markdown } = await load('getManualPage', { name: 'readme' });
  return (
    <>
      <PageHeader
        title="Manual"
        description="It comes with this release and needs no internet. “Go to…” searches its text."
        actions={<ButtonLink href="/manual/readme">What Permitry is</ButtonLink>}
      />
      <ManualText name={name} markdown={CONTENTS.exec(markdown)?.[1] ?? markdown} />
    </>
  );
}
