'use client';

import { useChange, type Item } from '@/components/bridge';
import { Button, Field, Input, Notice, Select } from '@/components/ui';
import { SetupFailure } from '@/components/wizard/setup-failure';
import type { StackOneSetup } from '@/lib/connectors/stackone/setup';
import type { JsonObject } from '@/lib/rules/json';
import { ApiKeyField } from '../api-key-field';
import type { SetupFormProps } from '../contract';

type Account = Item<'listStackOneAccounts'>;

const nameOf = ({ provider, owner }: Account) => `${provider} (${owner})`;
const isActive = (account: Account) => account.status === 'active';

export function StackOneSetupForm(props: SetupFormProps) {
  const { setup, onChange, errors, suggestName, keepsCredential } = props;
  const { apiKey = '', url, accountId = '', endUserId = '' } = setup as Partial<StackOneSetup>;

  function choose(account: Account | undefined) {
    onChange({ accountId: account?.id, endUserId: account?.endUserId });
    if (account) suggestName(account.provider);
  }

  const find = useChange('listStackOneAccounts', {
    inline: true,
    refresh: false,
    onSuccess({ items }) {
      const active = items.filter(isActive);
      choose(active.length === 1 ? active[0] : active.find(({ id }) => id === accountId));
    },
  });
  const findAccounts = () => find.start({ apiKey, url });
  const accounts = find.data?.items ?? [];
  const changeKey = (patch: JsonObject) => {
    find.reset();
    onChange(patch);
  };

  return (
    <>
      <ApiKeyField {...props} onChange={changeKey} />
      <Field
        label="Address"
        optional
        error={errors.url}
        hint="Only if StackOne gave you an address of your own."
      >
        <Input
          mono
          placeholder="https://api.stackone.com"
          value={url ?? ''}
          onChange={(event) => changeKey({ url: event.target.value || undefined })}
        />
      </Field>
      {!keepsCredential && (
        <Button
          className="self-start"
          loading={find.pending}
          disabledReason={apiKey.trim() === '' && 'Enter the API key first'}
          onClick={findAccounts}
        >
          Find linked accounts
        </Button>
      )}
      <SetupFailure error={find.error} onRetry={findAccounts} />
      {find.data && accounts.length === 0 && (
        <Notice tone="warn">
          This key's project has no linked accounts. Link one in StackOne, then look again.
        </Notice>
      )}
      <Field
        label="Linked account"
        error={errors.accountId}
        hint={
          accounts.length > 0
            ? 'Every call acts on this account. Agents cannot pick another.'
            : "Find the accounts to choose from, or enter an account's id."
        }
      >
        {accounts.length > 0 ? (
          <Select
            required
            value={accountId}
            onChange={(event) => choose(accounts.find(({ id }) => id === event.target.value))}
          >
            <option value="">Choose one</option>
            {accounts.map((account) => (
              <option key={account.id} value={account.id} disabled={!isActive(account)}>
                {isActive(account) ? nameOf(account) : `${nameOf(account)}: ${account.status} in StackOne`}
              </option>
            ))}
          </Select>
        ) : (
          <Input
            mono
            required
            value={accountId}
            onChange={(event) => onChange({ accountId: event.target.value })}
          />
        )}
      </Field>
      {accounts.length === 0 && (accountId || endUserId) && (
        <Field
          label="End user"
          optional
          error={errors.endUserId}
          hint="Only for an account that is not shared: its end user's id in StackOne. Finding the accounts fills it in."
        >
          <Input
            mono
            value={endUserId}
            onChange={(event) => onChange({ endUserId: event.target.value || undefined })}
          />
        </Field>
      )}
    </>
  );
}
