// The entry of every npm script: gets onto a recent Node, where tasks.ts takes over.
import { getOntoNode } from './node.js';

await getOntoNode(import.meta.url);
const { runTask } = await import('./load-tasks.js');
await runTask(process.argv[2] ?? '', process.argv.slice(3));
