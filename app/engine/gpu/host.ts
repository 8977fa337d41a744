// Holds the networks that run on the GPU. It takes one only after it has given the CPU's result, and in less time.
import type { DeviceStatus } from '../../domain/models/system.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import type { Input, Network } from '../backends/backend.ts';
import type { Graph } from '../onnx/graph.ts';
import type { Tensor } from '../tensor.ts';
import { batching, batchSize, runTogether } from './batches.ts';
import type { Provider } from './providers.ts';

const LARGEST_BATCH = 32;
/** Of an output's largest value. Sums in another order stay well below it; 16-bit floats and a wrong rounding do not. */
const LARGEST_ERROR = 1e-4;
/** Against one core. With less, passing the inputs between threads would eat the gain. */
const LEAST_SPEED = 2;
/** Below this it is a software rasteriser, which is not worth a second run. */
const HOPELESS_SPEED = 1 / 100;
/** A long training validates many towers, so the oldest are let go. */
const MOST_KEPT = 12;

/** A network, and one run of it on the CPU. */
export interface Offer {
  id: string;
  graph: Graph;
  input: Input;
  outputs: Tensor[];
  milliseconds: number;
}

export interface HostSettings {
  workers: number;
  /** Takes a GPU however slow it is. */
  insist: boolean;
}

function agree(expected: Tensor[], outputs: Tensor[]): boolean {
  return expected.every(({ data }, i) => {
    const other = outputs[i]!.data;
    const largest = data.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    return (
      other.length === data.length && data.every((value, at) => Math.abs(value - other[at]!) <= LARGEST_ERROR * largest)
    );
  });
}

export class GpuHost {
  readonly #settings: HostSettings;
  readonly #tell: (status: DeviceStatus) => void;
  readonly #providers: Set<Provider>;
  readonly #verdicts = new Map<string, Promise<number>>();
  readonly #networks = new Map<string, { provider: Provider; network: Network }>();
  #trials = Promise.resolve(0);

  constructor(providers: Provider[], settings: HostSettings, tell: (status: DeviceStatus) => void) {
    this.#providers = new Set(providers);
    this.#settings = settings;
    this.#tell = tell;
  }

  #report(note: string | null, failed = false): void {
    const gpus = new Set(this.#networks.values().map(({ provider }) => provider.name));
    this.#tell({ gpu: [...gpus].join(' and ') || null, note, failed });
  }

  /** @returns how many times as fast as one core it runs the network */
  async #try(provider: Provider, { id, graph, input, outputs, milliseconds }: Offer): Promise<number> {
    const { workers, insist } = this.#settings;
    const network = await provider.load(graph);
    const most = typeof graph.inputs[0]!.dims?.[0] === 'string' ? LARGEST_BATCH : 1;
    async function speedAt(size: number): Promise<number> {
      const start = performance.now();
      const results = await runTogether(network, Array<Input>(size).fill(input));
      const speed = (size * milliseconds) / (performance.now() - start);
      if (!results.every((result) => agree(outputs, result))) throw new Error("its results are not the CPU's");
      return speed;
    }

    // The first run at each size compiles.
    await speedAt(1);
    let speed = insist ? Infinity : await speedAt(1);
    if (speed < HOPELESS_SPEED) this.#providers.delete(provider);
    else if (!insist) {
      const usual = Math.min(most, batchSize(workers));
      speed = Math.max(await speedAt(usual), await speedAt(usual), await speedAt(usual));
    }
    if (speed < LEAST_SPEED) throw new Error('it is no faster than the CPU');
    this.#networks.set(id, { provider, network: batching(network, most) });
    if (this.#networks.size > MOST_KEPT) this.#networks.delete(this.#networks.keys().next().value!);
    return speed;
  }

  async #judge(offer: Offer): Promise<number> {
    const reasons: string[] = [];
    for (const provider of this.#providers) {
      try {
        const speed = await this.#try(provider, offer);
        this.#report(null);
        // So many that, with every worker's as long, the queue takes no longer than the CPU would.
        return Math.max(1, Math.floor(speed / this.#settings.workers));
      } catch (error) {
        // onnxruntime's messages begin with a place in its source, and end with the cause.
        reasons.push(`${provider.name} was passed over: ${messageOf(error).trim().split('. ').at(-1)}.`);
      }
    }
    if (reasons.length > 0) this.#report(reasons.join(' '));
    return 0;
  }

  /** @returns how many runs a worker may have waiting here; none if the network is better left on the CPU */
  offer(offer: Offer): Promise<number> {
    // One trial at a time, or they would time each other.
    if (!this.#verdicts.has(offer.id))
      this.#verdicts.set(offer.id, (this.#trials = this.#trials.then(() => this.#judge(offer))));
    return this.#verdicts.get(offer.id)!;
  }

  /** @returns nothing if the CPU must do it from now on */
  async run(id: string, input: Input): Promise<Tensor[] | undefined> {
    const taken = this.#networks.get(id);
    return taken?.network(input).catch((error: unknown) => {
      // A lost device takes every network with it.
      this.#networks.clear();
      this.#providers.clear();
      this.#report(`${taken.provider.name} failed, and the work goes on on the CPU. (${messageOf(error)})`, true);
      return undefined;
    });
  }
}
