import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { commandOf, type Endpoint, groupOf } from '@/lib/rules/endpoints';
import type { ApplyOptions } from './as-code';
import { COMMANDS_FILE } from './commands-file';
import { addInput } from './input';
import { EXIT, reporting } from './outcome';
import { type OutputOptions, runCommand } from './run';

const MOST_NAMED = 5;

const HELP = `
Commands that talk to a running Permitry read:
  PERMITRY_URL      its address (default http://127.0.0.1:3000)
  PERMITRY_API_KEY  your API key (default PERMITRY_ADMIN_KEY)

Exit codes: 0 done, ${EXIT.failed} failed, ${EXIT.usage} bad input, ${EXIT.denied} not allowed, ${EXIT.notFound} not found, ${EXIT.unavailable} server unavailable.`;

function addCommand(group: Command, endpoint: Endpoint): void {
  const { summary, role, input } = endpoint;
  const command = group
    .command(commandOf(endpoint))
    .summary(summary)
    .description(role === 'anyone' ? summary : `${summary} Least role: ${role}.`)
    .optionsGroup('Output:')
    .option('--json', 'print the reply, or the error, as JSON');
  if (input.properties?.cursor) {
    command
      .option('--all', 'get every page')
      .option('--columns <names>', 'the fields to show, with commas between');
  }
  if (summary.startsWith('Download')) command.option('-o, --output <file>', 'save it in this file');
  const readInput = addInput(command, endpoint);
  command.action(() => {
    const options = command.opts<OutputOptions>();
    return reporting(options, async () => runCommand(endpoint, await readInput(), options));
  });
}

function addFileCommands(program: Command): void {
  program
    .command('export')
    .description('Write the connections, operations, functions and agents as YAML, without secrets.')
    .option('-o, --output <file>', 'save it in this file')
    .option('--json', 'write JSON instead')
    .action((options: OutputOptions) =>
      reporting(options, async () => (await import('./as-code')).exportFile(options)),
    );
  program
    .command('apply')
    .description('Check such a file, then add and change what differs from it. Nothing is deleted.')
    .argument('<file>', 'YAML or JSON, or - for standard input')
    .option('--dry-run', 'only show the difference')
    .option('--check', `a dry run that exits with ${EXIT.differs} when there is a difference`)
    .option('--test-setups', 'in a dry run, send variables to their systems to test the setups')
    .option('--keep-credentials', "leave an existing connection's setup alone when its variables are not set")
    .option('--assume-tested', 'take the operations that functions and scripts need as tested (admins only)')
    .option('--json', 'print the changes, or the error, as JSON')
    .action((file: string, options: ApplyOptions) =>
      reporting(options, async () => (await import('./as-code')).applyFile(file, options)),
    );
}

/** A command for each use case, in groups named by the first part of their routes. */
export function addClientCommands(program: Command, wantedGroup: string | undefined): void {
  const endpoints = JSON.parse(readFileSync(COMMANDS_FILE, 'utf8')) as Endpoint[];
  program.addHelpText('after', HELP).commandsGroup('Manage a running Permitry:');
  addFileCommands(program);
  for (const name of [...new Set(endpoints.map(({ path }) => groupOf(path)))].toSorted()) {
    const members = endpoints
      .filter(({ path }) => groupOf(path) === name)
      .toSorted((a, b) => a.path.length - b.path.length);
    const named = members.slice(0, MOST_NAMED).map(commandOf).join(', ');
    const group =
      program.commands.find((command) => command.name() === name) ??
      program.command(name).summary(members.length > MOST_NAMED ? `${named}, …` : named);
    if (name === wantedGroup) for (const endpoint of members) addCommand(group, endpoint);
  }
}
