import { useQuery } from '@tanstack/react-query';
import { create } from 'zustand';
import { count, kindOf, type ModelStatus, type Results } from '../../app/contract/index.ts';
import { call, query, queryClient } from '../shared/api.ts';

export function useModelInUse(): ModelStatus | undefined {
  const { catalogue = [], others = [] } = useQuery(query('modelsStatus', {})).data ?? {};
  return [...others, ...catalogue].find((model) => model.inUse && kindOf(model) === 'recogniser');
}

/** How many faces the model in use has yet to embed. A search does not wait for them: it embeds its own. */
export const useReembedding = create(() => ({ left: 0 }));

let round = 0;

/** A later call takes over from an earlier one. */
export async function reembedAll(): Promise<void> {
  const mine: number = ++round;
  const problems: string[] = [];
  for (let after: number | null = 0; after !== null;) {
    const step: Results['reembed'] = await call('reembed', { after }).catch((error: unknown) => {
      useReembedding.setState({ left: 0 });
      throw error;
    });
    if (mine !== round) return;
    ({ after } = step);
    problems.push(...step.problems);
    useReembedding.setState({ left: step.left });
  }
  if (problems[0]) throw new Error(`${count(problems.length, 'image')} could not be embedded again. ${problems[0]}`);
}

/** After a change of model, all that is on screen is read again. */
export async function changeModel(change: Promise<unknown>): Promise<void> {
  await change;
  await queryClient.invalidateQueries();
}
