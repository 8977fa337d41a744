// Loaded into a command with NODE_OPTIONS. A task whose file holds one of two words ends its worker, or the whole process,
// as a fault in native code would.
import { isMainThread, MessagePort } from 'node:worker_threads';

function watch({ task }) {
  const holds = (word) => task?.bytes && Buffer.from(task.bytes).includes(word);
  if (holds('ends the worker')) process.exit(1);
  if (holds('ends the process')) process.kill(process.pid, 'SIGKILL');
}

const { on } = MessagePort.prototype;
if (!isMainThread) {
  MessagePort.prototype.on = function (event, listener) {
    return on.call(this, event, event === 'message' ? (message) => (watch(message), listener(message)) : listener);
  };
}
