'use client';

import { useChange, useLive, usePerson } from '@/components/bridge';
import { Badge, Button, Card, DescriptionList, ErrorNotice } from '@/components/ui';
import type { ModelSettings } from '@/lib/connectors/model/setup';
import { MODEL_PROVIDERS } from '@/lib/rules/model-providers';
import type { SavedConnection } from '../contract';

export function OrganisationModelPanel({ connection }: { connection: SavedConnection }) {
  const { provider, model } = connection.settings as ModelSettings;
  const person = usePerson();
  const current = useLive('getOrganisationModel', {});
  const pick = useChange('setOrganisationModel', {
    success: ({ slug }) =>
      slug ? "This is now the organisation's model" : 'The organisation has no model now',
  });
  const picked = current.data?.choices.find(({ slug }) => slug === current.data.slug);
  const isPicked = picked?.slug === connection.slug;

  return (
    <Card
      title="Organisation's model"
      description="Permitry asks this model for its own work, such as telling reads from writes. Only an admin can change the connection that is picked."
      actions={
        <Button
          loading={pick.pending || current.isPending}
          disabledReason={person.needs('admin') ?? current.error?.message}
          onClick={() => pick.start({ slug: isPicked ? null : connection.slug })}
        >
          {isPicked ? 'Stop using it' : "Make it the organisation's model"}
        </Button>
      }
    >
      <ErrorNotice error={current.error} className="mb-3" />
      <DescriptionList
        items={[
          { label: 'Provider', value: MODEL_PROVIDERS[provider].label },
          { label: 'Model', value: model },
          {
            label: 'Picked now',
            value: isPicked ? (
              <Badge tone="ok">This connection</Badge>
            ) : (
              current.data && (picked?.name ?? 'None')
            ),
          },
        ]}
      />
    </Card>
  );
}
