import { app } from 'electron/main';

// The packaged app carries no other Node, so it also runs the command line (build/likeness-cli). Electron waits for
// this module before it looks for a display, and the command ends the process before that.
if (app.commandLine.hasSwitch('command-line')) await import('./command-line.ts');
else await import('./desktop.ts');
