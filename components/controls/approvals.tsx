'use client';

import { Hand } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type Item, useChange, useLivePages } from '@/components/bridge';
import { reveal } from '@/components/connections/definition-diff';
import {
  Actions,
  Badge,
  Button,
  Card,
  CodeBlock,
  Dialog,
  DialogCancel,
  EmptyState,
  ErrorNotice,
  Field,
  Form,
  Input,
  PageLink,
  RelativeTime,
  Segmented,
  ShowMore,
  SkeletonRows,
} from '@/components/ui';

const POLL_MS = 3000;
const PAGE_SIZE = 25;

const VIEWS = [
  { value: 'pending', label: 'Pending', empty: 'No call is waiting' },
  { value: 'approved', label: 'Approved, not yet used', empty: 'No approval is waiting to be used' },
  { value: 'denied', label: 'Denied', empty: 'No denial stands' },
] as const;

const VIEW = parseAsStringLiteral(VIEWS.map(({ value }) => value)).withDefault('pending');

function Deny({ id, toolName }: Item<'listApprovals'>) {
  const deny = useChange('decideApproval', { success: 'Denied', inline: true });
  return (
    <Dialog title={`Deny this call of ${toolName}?`} trigger={<Button>Deny</Button>}>
      <Form onSubmit={(text) => deny.run({ id, status: 'denied', reason: text('reason') })}>
        <Field label="Reason" optional hint="The caller is told it when it tries again.">
          <Input name="reason" maxLength={500} autoComplete="off" />
        </Field>
        <ErrorNotice error={deny.error} />
        <Actions>
          <DialogCancel />
          <Button type="submit" variant="danger" loading={deny.pending}>
            Deny the call
          </Button>
        </Actions>
      </Form>
    </Dialog>
  );
}

function Approval({ approval }: { approval: Item<'listApprovals'> }) {
  const { id, status, toolName, operationId, connection, agent, caller, decidedBy, reason } = approval;
  const approve = useChange('decideApproval', { success: 'Approved. It runs when the caller tries again.' });
  return (
    <Card
      title={
        <PageLink
          className="font-mono text-xs wrap-anywhere hover:underline"
          href={`/connections/${connection.slug}/tools?tool=${operationId}`}
        >
          {toolName}
        </PageLink>
      }
      description={
        <span className="wrap-anywhere">
          {agent ? (
            <PageLink className="link" href={`/agents/${agent.slug}`}>
              {agent.name}
            </PageLink>
          ) : (
            'A person'
          )}{' '}
          asked to call {connection.name} <RelativeTime at={approval.createdAt} />, as {caller}.
        </span>
      }
      footer={
        <>
          <p className="mr-auto text-xs wrap-anywhere text-muted">
            {decidedBy &&
              `${status === 'approved' ? 'Approved' : 'Denied'} by ${decidedBy}${reason ? `: ${reason}` : ''} · `}
            Expires <RelativeTime at={approval.expiresAt} />
          </p>
          {status !== 'denied' && <Deny {...approval} />}
          {status !== 'approved' && (
            <Button
              variant="primary"
              loading={approve.pending}
              onClick={() => approve.start({ id, status: 'approved' })}
            >
              Approve once
            </Button>
          )}
        </>
      }
    >
      <div className="flex flex-col gap-3">
        <CodeBlock
          wrap
          title="Arguments"
          className="[&_pre]:max-h-none"
          code={reveal(approval.argumentsJson)}
        />
        <div className="flex flex-wrap gap-1.5 empty:hidden">
          {Object.entries(approval.sessionLabels).map(([name, value]) => (
            <Badge key={name} className="max-w-full truncate">
              {name}={reveal(value)}
            </Badge>
          ))}
        </div>
      </div>
    </Card>
  );
}

export function Approvals() {
  const [status, setStatus] = useQueryState('show', VIEW);
  const pages = useLivePages('listApprovals', { status, limit: PAGE_SIZE }, { everyMs: POLL_MS });
  const { items, error, isPending } = pages;
  return (
    <>
      <Segmented
        label="Which approvals"
        value={status}
        onChange={(next) => void setStatus(next)}
        options={VIEWS}
      />
      <ErrorNotice error={error} />
      {isPending && <SkeletonRows />}
      {!isPending && !error && items.length === 0 && (
        <EmptyState
          icon={<Hand />}
          manual="controls#ask-each-time"
          title={VIEWS.find(({ value }) => value === status)!.empty}
        >
          A call appears here when its tool has Ask each time switched on, under Controls in the tool’s sheet.
          Past answers are in Activity.
        </EmptyState>
      )}
      <ul aria-label="Approvals" className="flex flex-col gap-4 empty:hidden">
        {items.map((approval) => (
          <li key={approval.id} aria-label={approval.toolName}>
            <Approval approval={approval} />
          </li>
        ))}
      </ul>
      <ShowMore pages={pages} />
    </>
  );
}
