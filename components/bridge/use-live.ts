'use client';

import { useInfiniteQuery, useQuery, useQueryClient } from '@tanstack/react-query';
import type { ErrorBody } from '@/lib/rules/errors';
import { isOutOfDate, query } from './transport';
import type { Data, InputOf, Item, UseCaseName } from './types';

interface LiveOptions {
  /** Reads again this often while the tab is visible. */
  everyMs?: number | false;
  enabled?: boolean;
}

/** So that a page mends itself when the server is back. */
const RETRY_MS = 2000;

/** Reads a GET use case, and again after every change. `initialData` is what the server page loaded. */
export function useLive<Name extends UseCaseName>(
  name: Name,
  input: InputOf<Name>,
  { everyMs, enabled, initialData }: LiveOptions & { initialData?: Data<Name> } = {},
) {
  return useQuery<Data<Name>, ErrorBody>({
    queryKey: [name, input],
    queryFn: ({ signal }) => query(name, input, signal),
    refetchInterval: ({ state }) => (isOutOfDate(state) ? RETRY_MS : everyMs),
    enabled,
    initialData,
  });
}

interface Page<Name extends UseCaseName> {
  items: Item<Name>[];
  nextCursor: string | null;
}

/** Reads a list page by page: `items`, `hasNextPage`, `fetchNextPage`. Old rows stay while a new filter loads. */
export function useLivePages<Name extends UseCaseName>(
  name: Name,
  input: InputOf<Name>,
  { everyMs, enabled }: LiveOptions = {},
) {
  const pages = useInfiniteQuery<Page<Name>, ErrorBody>({
    queryKey: [name, input, 'pages'],
    queryFn: ({ pageParam, signal }) =>
      query(name, Object.assign({ cursor: pageParam }, input), signal) as Promise<unknown> as Promise<
        Page<Name>
      >,
    initialPageParam: undefined,
    getNextPageParam: (page) => page.nextCursor,
    // An empty list must not stay: it would say that the new filter finds nothing either.
    placeholderData: (previous) => (previous?.pages[0]?.items.length ? previous : undefined),
    refetchInterval: ({ state }) => (isOutOfDate(state) ? RETRY_MS : everyMs),
    enabled,
  });
  return { ...pages, items: pages.data?.pages.flatMap((page) => page.items) ?? [] };
}

export type PatchLive = <Name extends UseCaseName>(
  name: Name,
  update: (data: Data<Name>) => Data<Name>,
) => void;

/** Rewrites what `useLive` holds for a use case, whatever its input. */
export function usePatchLive(): PatchLive {
  const client = useQueryClient();
  return <Name extends UseCaseName>(name: Name, update: (data: Data<Name>) => Data<Name>) => {
    const filter = {
      queryKey: [name],
      predicate: ({ queryKey }: { queryKey: readonly unknown[] }) => queryKey.length === 2,
    };
    // A read already on its way would bring the old value back.
    void client.cancelQueries(filter);
    client.setQueriesData(filter, (data: unknown) => data && update(data as Data<Name>));
  };
}
