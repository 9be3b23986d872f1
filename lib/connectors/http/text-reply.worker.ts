import { serveJobs } from '@/lib/platform/aside/serve';
import { resultOfText } from './text-reply';

serveJobs(resultOfText);
