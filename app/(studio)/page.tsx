import { load } from '@/app/_bridge/load';
import { ConnectionsTable } from '@/components/connections/connections-table';
import { NewConnectionButton } from '@/components/connections/new-connection-button';
import { NoConnections } from '@/components/connections/no-connections';
import { type Step, Steps } from '@/components/connections/steps';
import { PauseWritesButton } from '@/components/controls/pause-writes';
import { ExampleNotice } from '@/components/example/example-notice';
import { Attention } from '@/components/home/attention';
import { ReachMap } from '@/components/home/reach-map';
import { Card, PageHeader } from '@/components/ui';

export const metadata = { title: 'Home' };

const MOST_SYSTEMS = 50;

export default async function HomePage() {
  const [connections, attention, agents, example] = await Promise.all([
    load('listConnections', { limit: 1000 }),
    load('listAttention', {}),
    load('listAgents', { limit: 1000 }),
    load('getExample', {}),
  ]);
  const [first] = connections.items;
  const steps: Step[] = [
    {
      title: 'Connect a system',
      detail: 'An MCP server, an HTTP API, a database or your documents. Its credential stays here.',
      done: first !== undefined,
      action: { href: '/connections/new', label: 'Connect one' },
    },
    {
      title: 'Enable the tools that are needed',
      detail: 'They arrive switched off. Tick Available to agents on the ones that agents may have.',
      done: connections.items.some(({ counts }) => counts.enabled > 0),
      action: { href: `/connections/${first?.slug}/tools`, label: 'Choose which' },
    },
    {
      title: 'Give them to an agent',
      detail:
        'Choose its tools, activate the version and make a key. Your client then calls the gateway with that key.',
      done: agents.items.some(({ activeVersion }) => activeVersion !== null),
      action: { href: '/agents?new=true', label: 'Make an agent' },
    },
  ];
  return (
    <>
      <PageHeader
        title="Home"
        description="Agents use your systems through Permitry, and never hold a credential."
        actions={
          first && (
            <>
              <PauseWritesButton state={await load('getOrganisationControls', {})} />
              <NewConnectionButton />
            </>
          )
        }
      />
      {first ? <Attention initial={attention} /> : <NoConnections />}
      <ExampleNotice example={example} />
      {steps.some(({ done }) => !done) && (
        <Card flush title="The way to a first call">
          <Steps label="First steps" steps={steps} />
        </Card>
      )}
      <ReachMap agents={agents.items} />
      {first && (
        <Card
          flush
          title="Your systems"
          description={
            connections.items.length > MOST_SYSTEMS
              ? `The first ${MOST_SYSTEMS}. Connections lists all.`
              : undefined
          }
        >
          <ConnectionsTable
            limit={MOST_SYSTEMS}
            initial={{ ...connections, items: connections.items.slice(0, MOST_SYSTEMS) }}
          />
        </Card>
      )}
    </>
  );
}
