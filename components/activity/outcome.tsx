import type { Item } from '@/components/bridge';
import { Badge, counted, type Tone } from '@/components/ui';
import { CHECK_NAMES } from '@/lib/rules/five-checks';

export type ActivityItem = Item<'listActivity'>;

export const OUTCOMES: Record<ActivityItem['outcome'], { label: string; tone: Tone; meaning: string }> = {
  ok: { label: 'Succeeded', tone: 'ok', meaning: 'The system answered.' },
  refused: { label: 'Refused', tone: 'warn', meaning: 'Nothing was sent to the system.' },
  error: { label: 'Error', tone: 'danger', meaning: 'The system answered with an error.' },
  failed: { label: 'Failed', tone: 'danger', meaning: 'No usable answer came.' },
  sent: {
    label: 'Sent',
    tone: 'neutral',
    meaning:
      'This write has no outcome yet. If none comes, Permitry stopped during it: check the system before repeating it.',
  },
};

export function OutcomeBadge({ item }: { item: Pick<ActivityItem, 'kind' | 'outcome'> }) {
  if (item.kind === 'change') return <Badge tone="accent">Change</Badge>;
  // A record that was tampered with may hold any outcome.
  const { label, tone } = OUTCOMES[item.outcome] ?? { label: item.outcome, tone: 'danger' };
  return (
    <Badge dot tone={tone}>
      {label}
    </Badge>
  );
}

/** Why a call did not succeed, short enough for its row. */
export function causeOf({ error, outcome, operationId }: ActivityItem): string | undefined {
  if (error?.check) return `Stopped by ${CHECK_NAMES[error.check]}`;
  if (outcome === 'refused' && error?.code === 'not_found' && operationId) return 'Stopped by Assignment';
  return error?.message;
}

export function headline({ kind, toolName, change, count }: ActivityItem): string {
  if (kind === 'bad_keys') return `${counted(count ?? 1, 'request')} with a bad key`;
  return toolName ?? (change?.summary ?? '').replace(/^./, (first) => first.toUpperCase());
}
