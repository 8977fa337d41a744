// Runs that wait for one network at the same moment go to the GPU together, whichever files and workers they come from.
import type { Input, Network } from '../backends/backend.ts';
import type { Tensor } from '../tensor.ts';

/** Some providers compile the network again for each size of batch, so there are few. */
export function batchSize(inputs: number): number {
  return 2 ** Math.ceil(Math.log2(inputs));
}

/** The last places of the batch may stay blank. */
export async function runTogether(network: Network, inputs: Input[]): Promise<Tensor[][]> {
  const { dims, data: first } = inputs[0]!;
  const size = batchSize(inputs.length);
  const data = new (first instanceof Uint8Array ? Uint8Array : Float32Array)(size * first.length);
  inputs.forEach((input, i) => data.set(input.data, i * first.length));
  const outputs = await network({ dims: dims.with(0, size), data });
  return inputs.map((_, i) =>
    outputs.map((output) => {
      const each = output.data.length / size;
      return { dims: output.dims.with(0, 1), data: output.data.slice(i * each, (i + 1) * each) };
    }),
  );
}

/** @param most inputs in a batch. Above 1, all must be of one shape. */
export function batching(network: Network, most: number): Network {
  const waiting: { input: Input; answer: PromiseWithResolvers<Tensor[]> }[] = [];

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, most);
      await runTogether(
        network,
        batch.map(({ input }) => input),
      ).then(
        (outputs) => batch.forEach(({ answer }, i) => answer.resolve(outputs[i]!)),
        (error: unknown) => batch.forEach(({ answer }) => answer.reject(error)),
      );
    }
  }

  return (input) => {
    const answer = Promise.withResolvers<Tensor[]>();
    if (waiting.push({ input, answer }) === 1) setImmediate(() => void drain());
    return answer.promise;
  };
}
