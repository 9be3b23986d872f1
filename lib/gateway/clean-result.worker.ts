import { serveJobs } from '@/lib/platform/aside/serve';
import { maskResult } from '@/lib/rules/masking';
import { Scrubber, type SecretValue } from '@/lib/rules/scrubber';

/** With `secrets` the result is scrubbed of them. Without, it is masked. */
export interface Cleaning {
  json: string;
  secrets?: SecretValue[];
}

serveJobs(({ json, secrets }: Cleaning) => (secrets ? new Scrubber(secrets).json(json) : maskResult(json)));
