// Chromium leaves alone what follows "--". In a packaged app, commander takes all but the first argument as the user's.
const switches = process.argv.splice(1, process.argv.indexOf('--'));
// Electron would show a dialog instead.
process.on('uncaughtException', (error) => {
  console.error(error);
  process.exit(1);
});

// oxlint-disable-next-line no-restricted-imports -- this starts the other program
(await import('../app/cli/new-process.ts')).relaunch.args = switches;
// oxlint-disable-next-line no-restricted-imports -- the same
await import('../app/cli/main.ts');

for (const stream of [process.stdout, process.stderr]) await new Promise((flushed) => stream.write('', flushed));
process.exit(process.exitCode);
