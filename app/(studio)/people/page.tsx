import { load, requirePerson } from '@/app/_bridge/load';
import { Invitations } from '@/components/people/invitations';
import { InviteButton } from '@/components/people/invite-button';
import { PeopleTable } from '@/components/people/people-table';
import { ROLE_WORDS } from '@/components/people/role-words';
import { ButtonLink, Card, DescriptionList, PageHeader } from '@/components/ui';

export const metadata = { title: 'People' };

export default async function PeoplePage({ searchParams }: { searchParams: Promise<{ cursor?: string }> }) {
  const { role } = await requirePerson();
  const { cursor } = await searchParams;
  const people = await load('listPeople', { limit: 500, cursor });
  const invitations = role === 'admin' ? (await load('listInvitations', { limit: 1000 })).items : [];
  return (
    <>
      <PageHeader
        title="People"
        description="Who can use the Studio, and what each may do."
        actions={<InviteButton />}
      />
      <PeopleTable
        people={people.items}
        partial={Boolean(cursor ?? people.nextCursor)}
        footer={
          people.nextCursor && (
            <ButtonLink size="sm" href={`/people?cursor=${encodeURIComponent(people.nextCursor)}`}>
              Next page
            </ButtonLink>
          )
        }
      />
      {invitations.length > 0 && <Invitations invitations={invitations} />}
      <Card title="Roles">
        <DescriptionList items={Object.values(ROLE_WORDS).map(({ label, may }) => ({ label, value: may }))} />
      </Card>
    </>
  );
}
