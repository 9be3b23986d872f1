import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root, runNode, sourceFiles } from './steps.js';

const WORKER_SUFFIX = '.worker.ts';
const ENTRIES = {
  'write-commands': 'cli/write-commands.ts',
  cli: 'cli/main.ts',
  boot: 'cli/boot.ts',
  runtime: 'lib/runtime.ts',
};

/** @type {import('./steps.js').Step} */
export const prismaClient = {
  title: 'Generating the database client',
  inputs: ['prisma/schema', 'node_modules/prisma/package.json'],
  stamp: 'generated/.stamp',
  run: () =>
    runNode(['node_modules/prisma/build/index.js', 'generate', '--schema', 'prisma/schema'], {
      // Generating needs no schema engine. Naming any file stops Prisma from downloading one.
      env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
      quiet: true,
    }),
};

/** @type {import('./steps.js').Step} */
export const runtimeBundle = {
  title: 'Building the gateway',
  inputs: ['lib', 'cli', 'generated/.stamp', 'package.json', 'package-lock.json', 'scripts/build/runtime.js'],
  stamp: 'dist/.stamp',
  async run() {
    const { build } = await import('esbuild');
    rmSync(join(root, 'dist'), { recursive: true, force: true });
    await build(bundleOptions());
    writeCommands();
  },
};

/** @type {import('./steps.js').Step} */
export const replySchemas = {
  title: "Describing the API's replies",
  inputs: ['dist/.stamp', 'scripts/build/reply-schemas.js'],
  stamp: 'dist/.replies-stamp',
  run: () => runNode(['scripts/build/reply-schemas.js']),
};

/** Lists the use cases for the CLI. */
export const writeCommands = () => runNode(['dist/write-commands.js']);

/** @returns {import('esbuild').BuildOptions} */
export function bundleOptions() {
  const workers = sourceFiles('lib')
    .filter((file) => file.endsWith(WORKER_SUFFIX))
    .map((file) => ({ in: file, out: `workers/${basename(file, WORKER_SUFFIX)}` }));
  const entries = Object.entries(ENTRIES).map(([out, file]) => ({ in: file, out }));
  return {
    absWorkingDir: root,
    entryPoints: [...entries, ...workers],
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    // Keeps what is imported with `import()` out of memory until it is first used.
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20',
    logLevel: 'warning',
  };
}
