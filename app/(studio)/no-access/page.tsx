export { NoAccessPage as default } from '@/components/shell/status-pages';

export const metadata = { title: 'No access' };
