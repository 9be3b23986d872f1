import {
  Activity,
  BookOpen,
  Bot,
  Braces,
  Hand,
  House,
  Plug,
  Plus,
  KeyRound,
  Settings,
  ShieldCheck,
  SquareFunction,
  Users,
  type LucideIcon,
} from 'lucide-react';
import type { Role } from '@/lib/rules/roles';

export interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  /** The least role that sees it. */
  role?: Role;
}

/** The sidebar and the command palette both read this list. */
export const NAVIGATION: { heading?: string; pages: Destination[] }[] = [
  {
    pages: [
      { href: '/', label: 'Home', icon: House },
      { href: '/connections', label: 'Connections', icon: Plug },
      { href: '/agents', label: 'Agents', icon: Bot },
      { href: '/functions', label: 'Functions', icon: SquareFunction },
    ],
  },
  {
    heading: 'Oversight',
    pages: [
      { href: '/activity', label: 'Activity', icon: Activity },
      { href: '/approvals', label: 'Approvals', icon: Hand, role: 'admin' },
      { href: '/consents', label: 'Consents', icon: ShieldCheck, role: 'admin' },
    ],
  },
  {
    heading: 'Organisation',
    pages: [
      { href: '/people', label: 'People', icon: Users },
      { href: '/settings', label: 'Settings', icon: Settings, role: 'admin' },
    ],
  },
  {
    heading: 'Help',
    pages: [
      { href: '/manual', label: 'Manual', icon: BookOpen },
      { href: '/reference', label: 'API reference', icon: Braces },
    ],
  },
];

/** What the command palette offers besides pages. */
export const COMMANDS: Destination[] = [
  { href: '/connections/new', label: 'New connection', icon: Plus, role: 'operator' },
  { href: '/agents?new=true', label: 'New agent', icon: Plus, role: 'operator' },
  { href: '/functions?new=true', label: 'New function', icon: Plus, role: 'operator' },
  { href: '/people?invite=true', label: 'Invite a person', icon: Plus, role: 'admin' },
  { href: '/account', label: 'API keys and password', icon: KeyRound },
];
