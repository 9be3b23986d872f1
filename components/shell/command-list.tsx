'use client';

import { useIsFetching } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { Activity, BookOpen, Bot, type LucideIcon, Plug, Search, SquareFunction } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useLive, useLivePages, usePerson } from '@/components/bridge';
import { COMMANDS, NAVIGATION, type Destination } from './navigation';

const RECORD_ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;
const MOST_RECORDS = 6;
const LEAST_MANUAL_SEARCH = 3;

function useDestinations(search: string, recent: string[]): Record<string, Destination[]> {
  const { can } = usePerson();
  const connections = useLive('listConnections', { limit: 1000 }).data?.items ?? [];
  const phrase = search.trim().slice(0, 200);
  const agents = useLivePages('listAgents', { search: phrase, limit: 100 }).items;
  const functions = useLivePages('listFunctions', { limit: 1000 }).items;
  const searchesManual = phrase.length >= LEAST_MANUAL_SEARCH;
  const manual = useLivePages('listManualPages', { search: phrase }, { enabled: searchesManual }).items;
  // A whole error message may be pasted, with the id somewhere in it.
  const callId = RECORD_ID.exec(search)?.[0].toLowerCase();
  if (callId)
    return { Activity: [{ href: `/activity?call=${callId}`, label: `Open call ${callId}`, icon: Activity }] };

  const words = search.toLowerCase().split(/\s+/);
  const offered = (all: Destination[]) =>
    all.filter(
      ({ label, role = 'viewer' }) => can(role) && words.every((word) => label.toLowerCase().includes(word)),
    );
  const linksTo = (folder: string, icon: LucideIcon, named: { slug: string; name: string }[]) =>
    named.map(({ slug, name }) => ({ href: `/${folder}/${slug}`, label: name, icon }));
  const records = {
    Connections: linksTo('connections', Plug, connections),
    Agents: linksTo('agents', Bot, agents),
    Functions: linksTo('functions', SquareFunction, functions),
  };
  const everyRecord = Object.values(records).flat();
  const others = (all: Destination[]) =>
    offered(all.filter(({ href }) => !recent.includes(href))).slice(0, MOST_RECORDS);
  return {
    Recent: offered(recent.flatMap((visited) => everyRecord.filter(({ href }) => href === visited))),
    Pages: offered(NAVIGATION.flatMap((group) => group.pages)),
    Actions: offered(COMMANDS),
    ...Object.fromEntries(Object.entries(records).map(([heading, all]) => [heading, others(all)])),
    Manual: (searchesManual ? manual : [])
      .slice(0, MOST_RECORDS)
      .map(({ name, title }) => ({ href: `/manual/${name}`, label: title, icon: BookOpen })),
  };
}

export function CommandList({ recent, onChosen }: { recent: string[]; onChosen: () => void }) {
  const router = useRouter();
  const [search, setSearch] = useState('');
  const [highlighted, setHighlighted] = useState('');
  const groups = Object.entries(useDestinations(search, recent)).filter(
    ([, destinations]) => destinations.length > 0,
  );
  const hrefs = groups.flatMap(([, destinations]) => destinations.map(({ href }) => href));
  const searching = useIsFetching({ predicate: ({ state }) => state.status === 'pending' }) > 0;

  function go(href: string) {
    onChosen();
    router.push(href);
  }

  return (
    // Results arrive after the typing, so the first is highlighted here and not by cmdk.
    <Command
      label="Search"
      loop
      shouldFilter={false}
      vimBindings={false}
      value={hrefs.includes(highlighted) ? highlighted : (hrefs[0] ?? '')}
      onValueChange={setHighlighted}
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="text-muted" />
        <Command.Input
          value={search}
          onValueChange={setSearch}
          placeholder="Search names and the manual, or paste a call's id"
          className="h-12 w-full outline-none placeholder:text-muted"
        />
      </div>
      {hrefs.length === 0 && (
        <p role="status" className="px-4 pt-8 pb-5 text-center text-muted">
          {searching ? 'Searching…' : 'Nothing has that name.'}
        </p>
      )}
      <Command.List className="max-h-[min(34rem,68dvh)] scroll-py-2 overflow-y-auto p-1.5">
        {groups.map(([heading, destinations]) => (
          <Command.Group
            key={heading}
            heading={<span className="block px-2.5 pt-2 pb-1 text-xs text-muted">{heading}</span>}
          >
            {destinations.map(({ href, label, icon: Icon }) => (
              <Command.Item
                key={href}
                value={href}
                onSelect={() => go(href)}
                className="flex h-9 cursor-pointer items-center gap-2.5 rounded-lg px-2.5 data-[selected=true]:bg-accent-soft data-[selected=true]:text-accent"
              >
                <Icon className="opacity-70" />
                <span className="truncate">{label}</span>
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command>
  );
}
