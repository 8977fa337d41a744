import { app } from 'electron/main';

// The packaged app carries no other Node, so it also runs the command line, which build/likeness-cli starts headless.
if (app.commandLine.hasSwitch('command-line')) await import('./command-line.ts');
else await import('./desktop.ts');
