import { setFlagsFromString } from 'node:v8';
import { type Config, readConfig } from '@/lib/platform/config';
import { type Runtime, startRuntime } from '@/lib/runtime';
import { exitWith } from './exit';
import { guardNextServer } from './guard-next-server';

/** Next's bundle shares no modules with this one, so it finds the runtime here. */
const RUNTIME = Symbol.for('permitry.runtime');

export function boot(config: Config): Promise<Runtime> {
  // Left alone, V8 lets garbage reach three times what is in use, which is a gigabyte under large results.
  setFlagsFromString('--heap-growing-percent=60');
  const runtime = startRuntime(config);
  Reflect.set(globalThis, RUNTIME, runtime);
  return runtime;
}

export async function announce(runtime: Runtime): Promise<void> {
  const link = await runtime.sessions.firstAdminLink();
  console.log(`Permitry is ready at ${runtime.services.config.publicUrl}`);
  if (link) console.log(`\nOpen this link to make the first admin. It works once:\n\n  ${link}\n`);
}

/** For plain `next start`, where no server of ours has started the runtime. */
export async function bootInsideNext(): Promise<void> {
  try {
    const config = readConfig(process.env);
    const starting = boot(config);
    guardNextServer(config, starting);
    const runtime = await starting;
    // Next's own handlers would end the process before the last audit records are stored.
    process.removeAllListeners('SIGTERM').removeAllListeners('SIGINT');
    stopOnSignal(() => runtime.stop());
    await announce(runtime);
  } catch (error) {
    exitWith(error);
  }
}

/** Under npm, one Ctrl-C arrives twice. */
const SAME_SIGNAL_MS = 1000;

/** The first signal lets calls finish. A later one ends the process at once. */
export function stopOnSignal(stop: () => Promise<void>): void {
  let firstAt: number | undefined;
  function onSignal() {
    if (firstAt === undefined) {
      firstAt = Date.now();
      stop().then(() => process.exit(0), exitWith);
    } else if (Date.now() - firstAt > SAME_SIGNAL_MS) {
      process.exit(1);
    }
  }
  process.on('SIGTERM', onSignal).on('SIGINT', onSignal);
}
