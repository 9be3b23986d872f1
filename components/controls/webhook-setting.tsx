'use client';

import { type Data, useChange } from '@/components/bridge';
import {
  Badge,
  Button,
  Card,
  Code,
  ConfirmDialog,
  DataTable,
  ErrorNotice,
  Field,
  Form,
  Input,
  RelativeTime,
  SecretDialog,
} from '@/components/ui';

type Webhook = Data<'getWebhook'>;

function Delivery({ deliveredAt, dueAt, problem }: Webhook['messages'][number]) {
  if (deliveredAt)
    return (
      <Badge dot tone="ok">
        Delivered
      </Badge>
    );
  if (!problem) return <Badge dot>Sending</Badge>;
  return (
    <>
      <Badge dot tone={dueAt ? 'warn' : 'danger'}>
        {dueAt ? 'Will try again' : 'Given up'}
      </Badge>
      <p className="mt-1 text-xs wrap-anywhere text-muted">{problem}</p>
    </>
  );
}

export function WebhookSetting({ webhook: { origin, messages } }: { webhook: Webhook }) {
  const test = useChange('testWebhook', { success: 'The test was delivered', inline: true });
  const save = useChange('setWebhook', { inline: true, onSuccess: test.reset });
  const remove = useChange('removeWebhook', {
    success: 'Webhook removed',
    inline: true,
    onSuccess: test.reset,
  });
  const allow = useChange('allowHost', {
    success: ({ host }) => `${host} is allowed`,
    onSuccess: () => test.start({}),
  });
  const privateHost = test.error?.code === 'private_address' ? test.error.host : undefined;
  return (
    <Card
      title="Webhook"
      description="Announces pending approvals, changed tools and connections that need sign-in. Each message is signed and holds no arguments."
      actions={
        origin && (
          <>
            <Button loading={test.pending} onClick={() => test.start({})}>
              Send a test
            </Button>
            <ConfirmDialog
              danger
              title="Remove the webhook?"
              description="Nothing more is announced, and announcements that still wait are dropped. Its signing secret is forgotten."
              confirmLabel="Remove"
              trigger={<Button>Remove webhook</Button>}
              onConfirm={() => remove.run({})}
            />
          </>
        )
      }
    >
      <div className="flex flex-col gap-4">
        {origin && (
          <p>
            Announcements go to <Code>{origin}</Code>. The rest of the address is kept secret.
          </p>
        )}
        <ErrorNotice
          error={test.error}
          action={
            privateHost && (
              <Button size="sm" loading={allow.pending} onClick={() => allow.start({ host: privateHost })}>
                Allow {privateHost}
              </Button>
            )
          }
        />
        {messages.length > 0 && (
          <DataTable
            label="Latest announcements"
            rows={messages}
            rowKey={(row) => row.id}
            columns={[
              { header: 'Announcement', cell: (row) => row.type, className: 'font-mono text-xs' },
              {
                header: 'When',
                secondary: true,
                cell: (row) => <RelativeTime at={row.createdAt} />,
                className: 'text-muted',
              },
              { header: 'Delivery', cell: (row) => <Delivery {...row} /> },
            ]}
          />
        )}
        <Form onSubmit={async (text, form) => (await save.run({ url: text('url') })).ok && form.reset()}>
          <Field
            label={origin ? 'New webhook address' : 'Webhook address'}
            hint="Saving makes a new signing secret."
            error={save.fields.url ?? save.error?.message}
            className="max-w-xl"
          >
            <div className="flex gap-2">
              <Input
                name="url"
                mono
                required
                autoComplete="off"
                placeholder="https://hooks.example.com/permitry"
              />
              <Button type="submit" loading={save.pending}>
                Set webhook
              </Button>
            </div>
          </Field>
        </Form>
      </div>
      <SecretDialog
        title="The signing secret"
        description="Your receiver uses it to check that a message came from Permitry. Copy it now. It is shown only once."
        secret={save.data?.secret}
        onClose={save.reset}
      />
    </Card>
  );
}
