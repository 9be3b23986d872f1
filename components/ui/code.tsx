'use client';

import copyToClipboard from 'copy-to-clipboard';
import { Check, Copy } from 'lucide-react';
import { useState, type ComponentProps } from 'react';
import { toast } from 'sonner';
import { Button } from './button';
import { cn } from './cn';

const CONFIRMATION_MS = 1500;

interface CopyButtonProps {
  text: string;
  label?: string;
  onCopied?: () => void;
  className?: string;
}

export function CopyButton({ text, label = 'Copy', onCopied, className }: CopyButtonProps) {
  const [copied, setCopied] = useState(false);

  async function copy() {
    // The browser's own clipboard API is missing on a plain http address.
    if (!(await copyToClipboard(text))) {
      toast.error('The browser did not allow copying. Select the text and copy it yourself.');
      return;
    }
    setCopied(true);
    onCopied?.();
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  }

  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label={copied ? 'Copied' : label}
      className={className}
      onClick={() => void copy()}
    >
      {copied ? <Check className="text-ok" /> : <Copy className="size-3.5" />}
    </Button>
  );
}

interface CodeBlockProps {
  code: string;
  /** A file name or a caption. */
  title?: string;
  wrap?: boolean;
  onCopied?: () => void;
  className?: string;
}

export function CodeBlock({ code, title, wrap, onCopied, className }: CodeBlockProps) {
  return (
    <div className={cn('relative min-w-0 rounded-lg border bg-sunken', className)}>
      {title && <p className="truncate border-b py-2.5 pr-11 pl-3 text-xs font-medium text-muted">{title}</p>}
      <CopyButton
        text={code}
        label={title ? `Copy ${title}` : 'Copy'}
        onCopied={onCopied}
        className="absolute top-1 right-1"
      />
      <pre
        tabIndex={0}
        className={cn(
          'max-h-96 overflow-auto rounded-lg px-3 py-2 font-mono text-xs/5 -outline-offset-2',
          !title && 'mr-8',
          wrap && 'wrap-anywhere whitespace-pre-wrap',
        )}
      >
        {code}
      </pre>
    </div>
  );
}

export function Code({ className, ...props }: ComponentProps<'code'>) {
  return (
    <code
      className={cn('rounded-sm bg-sunken px-1 py-0.5 font-mono text-xs wrap-anywhere', className)}
      {...props}
    />
  );
}
