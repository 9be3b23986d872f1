'use client';

import { Play } from 'lucide-react';
import { useState } from 'react';
import { type Data, useChange, usePerson } from '@/components/bridge';
import { Actions, Button, ErrorNotice, Form, Notice } from '@/components/ui';
import type { ObjectSchema } from '@/lib/rules/operation-definition';
import { ArgumentsEditor } from './arguments-editor';
import { ConfirmWrite } from './confirm-write';
import { ToolResult } from './tool-result';

interface RunToolProps {
  operation: Pick<Data<'getOperation'>, 'id' | 'name' | 'access' | 'inputSchema' | 'enabled' | 'consent'>;
}

function whyRefused({ enabled, consent }: RunToolProps['operation']): string | undefined {
  if (consent === 'revoked') return 'Its consent is revoked, so a run is refused until an admin lifts that.';
  return enabled && consent === 'pending' ? 'A run is refused until an admin gives consent.' : undefined;
}

/** Runs one operation as the signed-in person. A write needs its name typed each time. */
export function RunTool({ operation }: RunToolProps) {
  const { id, name, access, inputSchema } = operation;
  const [json, setJson] = useState('{}');
  const [confirm, setConfirm] = useState('');
  const run = useChange('runOperation', { inline: true, slow: true, onSuccess: () => setConfirm('') });
  const person = usePerson();
  const unconfirmed = access === 'write' && confirm.trim() !== name;
  const blocked = person.needs('operator') ?? (unconfirmed && `Type ${name} to confirm this write.`);
  const obstacle = person.needs('operator') ?? whyRefused(operation);
  return (
    <Form onSubmit={() => !blocked && run.run({ id, arguments: json.trim() || '{}', confirm })}>
      {obstacle && <Notice tone="warn">{obstacle}</Notice>}
      <ArgumentsEditor schema={inputSchema as ObjectSchema} value={json} onChange={setJson} />
      {access === 'write' && <ConfirmWrite name={name} value={confirm} onChange={setConfirm} />}
      <Actions>
        <Button type="submit" variant="primary" loading={run.pending} disabledReason={blocked}>
          <Play />
          Run this tool
        </Button>
      </Actions>
      <ErrorNotice error={run.error} />
      {run.data && <ToolResult run={run.data} />}
    </Form>
  );
}
