import { load } from '@/app/_bridge/load';
import { ManualText } from '@/components/manual/manual-text';
import { Card, PageHeader } from '@/components/ui';

interface Props {
  params: Promise<{ name: string }>;
}

export async function generateMetadata({ params }: Props) {
  return { title: (await load('getManualPage', await params)).title };
}

export default async function ManualTopicPage({ params }: Props) {
  const { name, title, markdown } = await load('getManualPage', await params);
  return (
    <>
      <PageHeader title={title} back={{ href: '/manual', label: 'Manual' }} />
      <Card className="max-w-4xl sm:p-3">
        <ManualText name={name} markdown={markdown} />
      </Card>
    </>
  );
}
