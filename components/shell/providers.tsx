'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { ThemeProvider } from 'next-themes';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { Tooltip } from 'radix-ui';
import { useEffect, useState, type ReactNode } from 'react';
import { Toaster } from 'sonner';
import { trackFocus } from '@/components/ui/focus-history';

// The server may be on this machine, so the browser's idea of being offline means nothing.
const makeQueryClient = () =>
  new QueryClient({
    defaultOptions: {
      queries: { retry: false, networkMode: 'always' },
      mutations: { networkMode: 'always' },
    },
  });

export function Providers({ nonce, children }: { nonce: string | undefined; children: ReactNode }) {
  const [queryClient] = useState(makeQueryClient);
  // Browser tests wait for this: a click before it does nothing.
  useEffect(() => document.body.setAttribute('data-hydrated', ''), []);
  useEffect(trackFocus, []);
  return (
    <ThemeProvider attribute="class" nonce={nonce} disableTransitionOnChange>
      <QueryClientProvider client={queryClient}>
        <NuqsAdapter>
          <Tooltip.Provider delayDuration={200}>{children}</Tooltip.Provider>
        </NuqsAdapter>
      </QueryClientProvider>
      <Toaster
        // At the bottom, a toast would cover the button of a next step.
        position="top-center"
        toastOptions={{
          unstyled: true,
          classNames: {
            toast:
              'overlay-panel flex w-full items-center gap-2.5 px-4 py-3 font-sans text-sm text-ink wrap-anywhere',
            success: '[&_svg]:text-ok',
            error: '[&_svg]:text-danger',
            actionButton: 'link ml-auto shrink-0',
          },
        }}
      />
    </ThemeProvider>
  );
}
