#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '@/package.json';
import { exitWith } from './exit';
import { addMaintenanceCommands } from './maintenance/commands';

const USAGE_ERROR = 2;

const words = process.argv.length > 2 ? process.argv.slice(2) : ['serve'];
const usageHint = words.some((word) => /^[–—“„‘]|\u00a0/.test(word))
  ? 'The line holds a long dash, a curly quote or a no-break space, as pasted text often does. Type those again.'
  : 'Add --help to see what it takes.';

const program = new Command('permitry')
  .description(description)
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError(usageHint)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_ERROR));

program
  .command('serve')
  .description('Serve the Studio and the gateway (the default). Settings come from environment variables.')
  .option('--dev', 'compile the Studio on demand, in a checkout')
  .action(async (options: { dev?: true }) => (await import('./serve')).serve(options));

program
  .command('recover')
  .description('Print a one-time link that lets a locked-out admin back in. Run it on the server.')
  .argument('<email>', "the admin's email address")
  .action(async (email: string) => (await import('./recover')).recover(email));

program
  .command('score-model')
  .description(
    "Score the organisation's model on labelled tools, as discovery would ask it. Needs a running Permitry.",
  )
  .argument('<tools.jsonl>', 'one {"server", "name", "description", "access"} on each line')
  .action(async (path: string) => (await import('./score-model')).scoreModel(path));

program
  .command('example')
  .description(
    'Set up the invoice exceptions example on a running Permitry, and print how to run its client.',
  )
  .action(async () => {
    const { reporting } = await import('./client/outcome');
    await reporting({}, (await import('./example')).setUpExample);
  });
addMaintenanceCommands(program);

if (words[0] !== 'serve') {
  const { addClientCommands } = await import('./client/commands');
  addClientCommands(program, words[0] === 'help' ? words[1] : words[0]);
}
await program.parseAsync(words, { from: 'user' }).catch(exitWith);
