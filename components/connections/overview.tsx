'use client';

import { RefreshCw } from 'lucide-react';
import { type Data, useChange, usePerson } from '@/components/bridge';
import { connectionType } from '@/components/connection-types/registry';
import { SignInPanel } from '@/components/sign-in/sign-in-panel';
import {
  Button,
  Card,
  Code,
  DescriptionList,
  ErrorNotice,
  Notice,
  PageLink,
  RelativeTime,
  Switch,
} from '@/components/ui';
import { ChangeReview } from './change-review';
import { type Connection, useConnection } from './connection-header';
import { type Step, Steps } from './steps';

function stepsOf({ slug, counts: { operations, enabled, unchecked, tested } }: Connection): Step[] {
  const tools = `/connections/${slug}/tools`;
  return [
    {
      title: 'The expected tools appeared',
      detail:
        operations > 0
          ? `${operations} listed. Check that the ones you need are among them.`
          : 'None so far.',
      done: operations > 0,
      action: { href: tools, label: 'Open the list' },
    },
    {
      title: 'Only the needed ones are enabled',
      detail:
        enabled > 0
          ? `${enabled} of ${operations} enabled.`
          : 'They arrive switched off. Enabling one calls nothing.',
      done: enabled > 0,
      action: { href: tools, label: 'Choose which' },
    },
    {
      title: "Each one's Access was looked at",
      detail:
        unchecked > 0
          ? `${unchecked} to go. A write marked as a read would skip consent.`
          : 'A read needs no consent. A write needs it once.',
      done: enabled > 0 && unchecked === 0,
      action: { href: `${tools}?show=unchecked`, label: 'Look at Access' },
    },
    {
      title: 'One has returned data',
      detail: tested > 0 ? `${tested} Tested.` : 'Run one to see that the credential can do what you need.',
      done: tested > 0,
      action: { href: `${tools}?show=enabled`, label: 'Run one' },
    },
  ];
}

function describeDiscovery({ added, changed, withdrawn, returned }: Data<'discoverConnection'>): string {
  const found = Object.entries({ added, changed, withdrawn, returned }).filter(
    ([, names]) => names.length > 0,
  );
  return found.length > 0
    ? `${found.map(([kind, names]) => `${names.length} ${kind}`).join(', ')}.`
    : 'The system answered. Nothing is new since the last discovery.';
}

export function Overview({ initial }: { initial: Connection }) {
  const connection = useConnection(initial);
  const { slug, lastDiscovery, counts, agents } = connection;
  const OverviewPanel = connectionType(connection.type)?.OverviewPanel;
  const person = usePerson();
  const discover = useChange('discoverConnection', { inline: true });
  const update = useChange('updateConnection', {
    optimistic: ({ enabled }, patch) =>
      patch('getConnection', (data) => (data.slug === slug ? { ...data, enabled: enabled === true } : data)),
  });
  const agentLinks = agents.map((agent) => (
    <PageLink key={agent.slug} className="link mr-3" href={`/agents/${agent.slug}`}>
      {agent.name}
    </PageLink>
  ));

  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <Switch
          label="Enabled"
          hint={
            connection.enabled ? 'Switching it off stops the very next call.' : 'No call reaches this system.'
          }
          checked={connection.enabled}
          disabledReason={person.needs('operator')}
          onCheckedChange={(enabled) => update.start({ slug, enabled })}
        />
        <Button
          loading={discover.pending}
          disabledReason={person.needs('operator')}
          onClick={() => discover.start({ slug })}
        >
          <RefreshCw />
          Discover tools
        </Button>
      </div>
      <ErrorNotice title="Discovery failed, and nothing was withdrawn" error={discover.error} />
      {discover.data && <Notice tone="ok">{describeDiscovery(discover.data)}</Notice>}
      <SignInPanel slug={slug} />
      {counts.toReview > 0 && <ChangeReview slug={slug} />}
      <div className="grid items-start gap-5 xl:grid-cols-[3fr_2fr]">
        <Card flush title="Getting it ready">
          <Steps label="Steps" steps={stepsOf(connection)} />
        </Card>
        <Card title="Details">
          <DescriptionList
            items={[
              { label: 'Address', value: <Code>{connection.address}</Code> },
              {
                label: 'Tool prefix',
                value: connection.toolPrefix ? <Code>{connection.toolPrefix}_</Code> : 'None',
              },
              lastDiscovery && {
                label: 'Last discovery',
                value: (
                  <>
                    <RelativeTime at={lastDiscovery.at} />
                    {lastDiscovery.problem && (
                      <p className="text-xs text-danger">
                        {connection.problem || discover.error ? 'It failed.' : lastDiscovery.problem}
                      </p>
                    )}
                  </>
                ),
              },
              {
                label: 'Used by',
                value:
                  agents.length > 0 ? (
                    agentLinks
                  ) : (
                    <>
                      No agent yet.{' '}
                      <PageLink className="link" href="/agents">
                        Give it to one
                      </PageLink>
                    </>
                  ),
              },
              {
                label: 'Calls',
                value: (
                  <PageLink className="link" href={`/activity?connection=${slug}`}>
                    See its activity
                  </PageLink>
                ),
              },
            ]}
          />
        </Card>
      </div>
      {OverviewPanel && <OverviewPanel connection={connection} />}
      {lastDiscovery && lastDiscovery.setAside.length > 0 && (
        <Card
          flush
          title="Set aside"
          description="The system offers these, but they cannot be used as they are."
        >
          <ul className="divide-y">
            {lastDiscovery.setAside.map(({ name, reason }, index) => (
              <li key={index} className="px-4 py-2.5 wrap-anywhere sm:px-5">
                <Code>{name}</Code> <span className="text-muted">{reason}</span>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
