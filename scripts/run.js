// The entry of every npm script: gets onto a recent Node, where tasks.ts takes over.
import { join } from 'node:path';
import { findNode, handOver, provideNode, ROOT } from './node.js';

handOver(findNode() ?? (await provideNode()), join(ROOT, 'scripts', 'tasks.ts'));
