import { Plug } from 'lucide-react';
import { ExampleButton } from '@/components/example/example-button';
import { EmptyState } from '@/components/ui';
import { SampleServerButton } from '@/components/wizard/sample-server-button';
import { NewConnectionButton } from './new-connection-button';

export function NoConnections() {
  return (
    <EmptyState
      icon={<Plug />}
      title="Connect your first system"
      manual="connect-mcp"
      action={
        <>
          <NewConnectionButton />
          <SampleServerButton />
          <ExampleButton />
        </>
      }
    >
      A connection is one outside system: its address and its credential. Permitry adds the credential to each
      call, so no agent ever holds it.
    </EmptyState>
  );
}
