// A worker's part: it starts every network on its own core, and offers the GPU those that turn out to be worth it.
import { hash } from 'node:crypto';
import { MessageChannel, parentPort } from 'node:worker_threads';
import type { Backend, Input, Network } from '../backends/backend.ts';
import { writeOnnx } from '../onnx/file.ts';
import type { Graph } from '../onnx/graph.ts';
import type { Tensor } from '../tensor.ts';
import { connect, type Host } from './channel.ts';

/** A short job never waits for a GPU to start. */
const WORTH_A_TRIAL_MS = 1000;
/** The first runs of a network are slower than the rest. */
const RUNS_TO_TIME = 3;

/** From a worker of the engine's pool, whose messages reach the engine. */
export function reachHost(): Host {
  const { port1, port2 } = new MessageChannel();
  parentPort!.postMessage({ gpu: port2 }, [port2]);
  return connect<Host>(port1);
}

export class Sharing {
  readonly #reach: () => Host;
  #host?: Host;
  /** Runs at the GPU now. Beyond a network's allowance the core does them, so the two work side by side. */
  #waiting = 0;
  #patience: number;
  readonly #trials: Promise<void>[] = [];

  /** @param insist offers each network as soon as it can, and waits for the verdict */
  constructor(reach: () => Host, insist: boolean) {
    this.#reach = reach;
    this.#patience = insist ? 0 : WORTH_A_TRIAL_MS;
  }

  /** Has the networks that `work` runs tried now. */
  async warmUp(work: () => Promise<unknown>): Promise<void> {
    const patience = this.#patience;
    this.#patience = 0;
    try {
      for (let run = 0; run < RUNS_TO_TIME; run++) await work();
      await Promise.all(this.#trials);
    } finally {
      this.#patience = patience;
    }
  }

  #share(graph: Graph, onCpu: Network, mayMove: (input: Input) => boolean): Network {
    let id = '';
    let allowance = 0;
    let runs = 0;
    let spent = 0;
    let fastest = Infinity;

    const offer = async (input: Input, outputs: Tensor[]): Promise<void> => {
      id = hash('sha256', writeOnnx(graph));
      const milliseconds = fastest * input.data.length;
      allowance = await (this.#host ??= this.#reach())
        .offer({ id, graph, input, outputs, milliseconds })
        .catch(() => 0);
    };

    return async (input) => {
      if (!mayMove(input)) return onCpu(input);
      if (this.#waiting < allowance) {
        this.#waiting++;
        const outputs = await this.#host!.run(id, input).catch(() => undefined);
        this.#waiting--;
        if (outputs) return outputs;
        allowance = 0;
      }
      const start = performance.now();
      const outputs = await onCpu(input);
      // Another task may have run meanwhile, so the fastest run tells the cost.
      fastest = Math.min(fastest, (performance.now() - start) / input.data.length);
      spent += fastest * input.data.length;
      if (id || ++runs < RUNS_TO_TIME || spent < this.#patience) return outputs;
      this.#trials.push(offer(input, outputs));
      if (this.#patience === 0) await this.#trials.at(-1);
      return outputs;
    };
  }

  /** The back end, with the GPU beside it for the runs that may move there. */
  beside(cpu: Backend): Backend {
    return {
      ...cpu,
      load: async (graph, mayMove) => {
        const network = await cpu.load(graph);
        return mayMove ? this.#share(graph, network, mayMove) : network;
      },
    };
  }
}
