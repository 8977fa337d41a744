// Node refuses to strip types under node_modules, where an installed package lies, so there a hook does it.
import { readFileSync } from 'node:fs';
import { registerHooks, stripTypeScriptTypes } from 'node:module';
import { INSTALLED } from './node.js';

/** @type {import('node:module').LoadHookSync} */
function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context);
  return { format: 'module', source: stripTypeScriptTypes(readFileSync(new URL(url), 'utf8')), shortCircuit: true };
}

// The function announces that it is experimental, which a user can do nothing about.
if (INSTALLED) process.removeAllListeners('warning');
const hook = INSTALLED ? registerHooks({ load }) : undefined;
export const { runTask } = await import('./tasks.ts');
hook?.deregister();
