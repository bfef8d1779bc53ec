import type { Command } from 'commander';
import type { VerifyReport } from '../index.js';
import { counted } from '../words.js';
import { addCommand, finish, type Printing } from './shared.js';
import { say } from './terminal.js';

function printVerification({ ok, files, problems, notes, sha256 }: VerifyReport, hasPrevious: boolean): void {
  say(
    ...problems.map(({ file, message, code }) => `${file}: ${message} [${code}]`),
    ...notes.map((note) => `Note: ${note}`),
  );
  if (!ok) {
    say(`The pack does not verify: ${counted(problems.length, 'problem')}.`);
    return;
  }
  say(
    `All ${files} files match their hashes. None is missing or added.`,
    ...(hasPrevious
      ? [`It holds the earlier pack unchanged${notes.length ? ', but for any withdrawal noted above' : ''}.`]
      : []),
    ...(sha256 ? [`SHA-256 of the ZIP: ${sha256}`] : []),
    "Manifests can be rewritten, so compare the ZIP's SHA-256 with one received from the consultant by another route.",
  );
}

export function addVerifyCommands(program: Command): void {
  addCommand(
    program,
    'verify',
    'check a pack for changed, missing and added files',
    'acme-002.zip --previous acme-001.zip',
  )
    .argument('<pack>', 'a ZIP or an unpacked folder')
    .option('--previous <pack>', 'an earlier delivery, which it must hold unchanged')
    .action(async (pack: string, options: Printing & { previous?: string }) => {
      const report = await (await import('../verify/verify.js')).verify(pack, options);
      finish(report, options, () => printVerification(report, options.previous !== undefined));
      if (!report.ok) process.exitCode = 1;
    });
}
