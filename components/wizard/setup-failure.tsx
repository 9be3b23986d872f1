'use client';

import type { ReactNode } from 'react';
import { useChange, usePerson } from '@/components/bridge';
import { Button, ErrorNotice } from '@/components/ui';
import type { ErrorBody, ErrorCode } from '@/lib/rules/errors';

const CAUSES: Partial<Record<ErrorCode, string>> = {
  unknown_host: 'The host is unknown',
  connection_refused: 'The connection was refused',
  certificate: 'There is a problem with the certificate',
  upstream_unauthorized: 'The server wants a credential that it accepts',
  not_mcp: 'That is not an MCP server',
  timeout: 'The server was too slow',
  redirected: 'The address leads somewhere else',
  private_address: 'That is a private address',
  forbidden_address: 'That address is never allowed',
};

interface SetupFailureProps {
  error: ErrorBody | undefined;
  /** Runs once an admin has allowed a private address. */
  onRetry: () => void;
  action?: ReactNode;
  /** Titles that say more here than the usual ones. */
  causes?: typeof CAUSES;
}

/** Why a system could not be reached, with the admin's one-click allowance of a private address. */
export function SetupFailure({ error, onRetry, action, causes }: SetupFailureProps) {
  const person = usePerson();
  const allow = useChange('allowHost', { refresh: false, onSuccess: onRetry });
  const host = error?.code === 'private_address' ? error.host : undefined;
  const allowance = host && (
    <Button
      size="sm"
      loading={allow.pending}
      disabledReason={person.needs('admin')}
      onClick={() => allow.start({ host })}
    >
      Allow {host}
    </Button>
  );
  return (
    <ErrorNotice
      error={error}
      title={error && { ...CAUSES, ...causes }[error.code]}
      action={allowance ?? action}
    />
  );
}
