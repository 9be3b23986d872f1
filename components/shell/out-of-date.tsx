'use client';

import { notifyManager, useQueryClient } from '@tanstack/react-query';
import { useCallback, useSyncExternalStore } from 'react';
import { isOutOfDate } from '@/components/bridge/transport';
import { Notice } from '@/components/ui';

/** A live read that fails keeps its last answer on screen, where "Healthy" would pass for the present state. */
export function OutOfDateNotice() {
  const cache = useQueryClient().getQueryCache();
  const outOfDate = useSyncExternalStore(
    useCallback((onChange: () => void) => cache.subscribe(notifyManager.batchCalls(onChange)), [cache]),
    () => cache.findAll({ type: 'active' }).some(({ state }) => isOutOfDate(state)),
    () => false,
  );
  if (!outOfDate) return null;
  return (
    <Notice tone="warn" title="Permitry is not answering">
      What you see may be out of date. This page keeps trying.
    </Notice>
  );
}
