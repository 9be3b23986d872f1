'use client';

import { useChange, useLive, usePerson } from '@/components/bridge';
import { AgentsAffected } from '@/components/connections/agents-affected';
import { Badge, Button, ConfirmDialog } from '@/components/ui';
import { dayOf } from './access-control';
import type { Tool } from './use-tools';

export function consentNote({
  consent,
  consentBy,
  consentAt,
  enabled,
  consentNeedsAdmin,
  twinOf,
}: Tool): string {
  switch (consent) {
    case 'not_required':
      return 'A read needs no consent';
    case 'granted':
      return `Given ${consentBy ? `by ${consentBy}` : 'automatically'}, ${dayOf(consentAt)}`;
    case 'revoked':
      return `Revoked by ${consentBy}, ${dayOf(consentAt)}`;
    case 'pending':
      if (twinOf)
        return `Waits for an admin, because it could stand in for ${twinOf}, which an admin restricted`;
      return enabled || consentNeedsAdmin
        ? 'Calls are refused until an admin gives consent'
        : 'Settled when it is enabled';
  }
}

export function ConsentBadge({ tool }: { tool: Tool }) {
  if (tool.consent === 'not_required' || (tool.consent === 'pending' && !tool.enabled)) return null;
  const tone = ({ granted: 'neutral', pending: 'warn', revoked: 'danger' } as const)[tool.consent];
  return (
    <Badge tone={tone} title={consentNote(tool)}>
      Consent {tool.consent}
    </Badge>
  );
}

export function GiveConsent({ tool }: { tool: Tool }) {
  const lifting = tool.consent === 'revoked';
  const give = useChange('updateOperation', { success: lifting ? 'Revocation lifted' : 'Consent given' });
  const person = usePerson();
  if (tool.consent !== 'pending' && !lifting) return null;
  return (
    <Button
      size="sm"
      loading={give.pending}
      disabledReason={person.needs('admin')}
      onClick={() => give.start({ id: tool.id, consent: 'granted', revision: tool.revision })}
    >
      {lifting ? 'Lift the revocation' : 'Give consent'}
    </Button>
  );
}

export function AgentsWithTool({ id }: { id: string }) {
  const { data } = useLive('getOperation', { id });
  return data && <AgentsAffected agents={data.agents} />;
}

export function RevokeConsent({ tool }: { tool: Tool }) {
  const revoke = useChange('updateOperation', { success: 'Consent revoked', inline: true });
  const person = usePerson();
  if (tool.consent === 'revoked') return null;
  return (
    <ConfirmDialog
      danger
      title={`Revoke consent for ${tool.name}?`}
      description="Every call to it is refused from now on, whatever its marking, until an admin lifts this. New and edited writes on its connection start pending, and so does a twin of it."
      confirmLabel="Revoke consent"
      onConfirm={() => revoke.run({ id: tool.id, consent: 'revoked' })}
      trigger={
        <Button size="sm" disabledReason={person.needs('admin')}>
          Revoke consent
        </Button>
      }
    >
      <AgentsWithTool id={tool.id} />
    </ConfirmDialog>
  );
}
