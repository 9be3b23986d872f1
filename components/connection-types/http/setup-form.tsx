'use client';

import { useEffect, useState } from 'react';
import { useChange } from '@/components/bridge';
import { Button, Checkbox, Field, Input, Notice, Select } from '@/components/ui';
import type { DescriptionSource } from '@/lib/connectors/http/setup';
import { asAddress } from '@/lib/rules/paste/addresses';
import type { SetupFormProps } from '../contract';
import { headerFields, initialHeaderRows } from '../endpoint-setup';
import { HeaderRows } from '../header-rows';
import { SecretInput } from '../secret-input';
import { AUTH_FORMS, type AuthDraft, authField, type AuthType, savedSignIn } from './auth';
import { DescriptionInput } from './description-input';

const NO_DESCRIPTION = { openapi: undefined, openapiUrl: undefined };

export function HttpSetupForm({
  setup,
  onChange,
  errors,
  suggestName,
  saved,
  keepsCredential,
}: SetupFormProps) {
  const [address, setAddress] = useState(String(setup.url));
  const [typedAuth, setAuth] = useState(
    (!saved && (setup.auth as AuthDraft | undefined)) || savedSignIn(saved).auth,
  );
  const [rows, setRows] = useState(initialHeaderRows(setup, saved && savedSignIn(saved).rows));
  const [source, setSource] = useState<DescriptionSource>();
  const auth = keepsCredential ? savedSignIn(saved).auth : typedAuth;

  const wanted = authField(auth, keepsCredential);
  const behind = JSON.stringify(wanted) !== JSON.stringify(setup.auth);
  // The wizard owns the choice to keep the credential, and that choice changes what `auth` must hold.
  useEffect(() => {
    if (behind) onChange({ auth: wanted });
  });

  function changeAddress(text: string) {
    setAddress(text);
    onChange({ url: asAddress(text) ?? text });
  }

  const inspect = useChange('inspectDescription', {
    inline: true,
    refresh: false,
    onSuccess(found, given) {
      setSource(given);
      onChange({ ...NO_DESCRIPTION, ...given });
      if (found.url && address === '') changeAddress(found.url);
      if (found.auth && auth.type === 'none') setAuth(found.auth);
      suggestName(found.title);
    },
  });
  const found = inspect.data;

  return (
    <>
      {!saved && (
        <fieldset className="flex min-w-0 flex-col gap-3 border-b pb-5">
          <legend className="mb-1.5 font-medium">
            Start from its OpenAPI description{' '}
            <span className="ml-1 text-xs font-normal text-muted">Optional</span>
          </legend>
          <DescriptionInput
            pending={inspect.pending}
            error={inspect.error}
            onRead={(given) => {
              onChange(NO_DESCRIPTION);
              inspect.start(given);
            }}
          />
          {!found && (setup.openapi ?? setup.openapiUrl) !== undefined && (
            <Notice
              title="Its operations are added, switched off"
              action={
                <Button size="sm" onClick={() => onChange(NO_DESCRIPTION)}>
                  Leave them out
                </Button>
              }
            >
              They come from{' '}
              {typeof setup.openapiUrl === 'string'
                ? setup.openapiUrl
                : 'the description that you gave the builder'}
              .
            </Notice>
          )}
          {found && (
            <Notice tone="ok" title={found.title || 'The description was read'}>
              <Checkbox
                label={`Add its ${found.operationCount === 1 ? 'operation' : `${found.operationCount} operations`}, switched off`}
                hint="Or untick this, and pick from the list later on the Tools tab."
                checked={(setup.openapi ?? setup.openapiUrl) !== undefined}
                onCheckedChange={(add) => onChange({ ...NO_DESCRIPTION, ...(add && source) })}
              />
            </Notice>
          )}
        </fieldset>
      )}
      <Field
        label="Address"
        error={errors.url}
        hint="Every operation's path goes after it. The credential is sent nowhere else."
      >
        <Input
          mono
          required
          inputMode="url"
          autoComplete="off"
          placeholder="https://api.example.com/v1"
          value={address}
          onChange={(event) => changeAddress(event.target.value)}
        />
      </Field>
      <AuthFields auth={auth} onChange={setAuth} errors={errors} kept={keepsCredential} />
      <HeaderRows
        extra
        rows={rows}
        errors={errors}
        keepsCredential={keepsCredential}
        onChange={(next) => {
          setRows(next);
          onChange(headerFields(next));
        }}
      />
      <Field
        optional
        label="Test path"
        error={errors.testPath}
        hint="A GET that needs the credential. Without one, the check tries a few of the API's reads."
      >
        <Input
          mono
          placeholder="/me"
          value={typeof setup.testPath === 'string' ? setup.testPath : ''}
          onChange={(event) => onChange({ testPath: event.target.value || undefined })}
        />
      </Field>
    </>
  );
}

interface AuthFieldsProps {
  auth: AuthDraft;
  onChange: (auth: AuthDraft) => void;
  errors: Record<string, string>;
  kept: boolean;
}

function AuthFields({ auth, onChange, errors, kept }: AuthFieldsProps) {
  const { inputs } = AUTH_FORMS[auth.type];
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="Authentication" className={inputs.length === 1 ? undefined : 'sm:col-span-2'}>
        <Select
          disabled={kept}
          value={auth.type}
          onChange={(event) => onChange({ ...auth, type: event.target.value as AuthType })}
        >
          {Object.entries(AUTH_FORMS).map(([type, { label }]) => (
            <option key={type} value={type}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {inputs.map(({ field, label, secret, optional, placeholder, hint }) => {
        const Control = secret ? SecretInput : Input;
        return (
          <Field key={field} label={label} optional={optional} hint={hint} error={errors[`auth.${field}`]}>
            <Control
              mono
              required={!optional}
              disabled={kept}
              placeholder={kept && secret ? 'Kept as it is' : placeholder}
              value={auth[field] ?? ''}
              onChange={(event) => onChange({ ...auth, [field]: event.target.value })}
            />
          </Field>
        );
      })}
    </div>
  );
}
