import { useQuery } from '@tanstack/react-query';
import { count, kindOf, type ModelStatus } from '../../app/contract/index.ts';
import { call, query, queryClient } from '../shared/api.ts';

export function useModelInUse(): ModelStatus | undefined {
  const { catalogue = [], others = [] } = useQuery(query('modelsStatus', {})).data ?? {};
  return [...others, ...catalogue].find((model) => model.inUse && kindOf(model) === 'recogniser');
}

/** A search does not wait for this: it embeds its own faces. */
export async function reembedAll(): Promise<void> {
  const problems = await call('reembed', {});
  if (problems[0]) throw new Error(`${count(problems.length, 'image')} could not be embedded again. ${problems[0]}`);
}

/** After a change of model, all that is on screen is read again. */
export async function changeModel(change: Promise<unknown>): Promise<void> {
  await change;
  await queryClient.invalidateQueries();
}
