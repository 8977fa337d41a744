import { useMutation, type UseMutationOptions } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { showError, tell } from './api.ts';

/** A mutation that takes no second start while it runs, even one that comes before its button is drawn as busy. */
export function useAction<Result, Input = void>(options: UseMutationOptions<Result, Error, Input>) {
  const mutation = useMutation(options);
  const busy = useRef(false);
  const hasLeft = useRef(false);
  useEffect(() => () => void (hasLeft.current = true), []);
  function start(input: Input): void {
    if (busy.current) return;
    busy.current = true;
    // While its screen is there, that shows what came of it.
    void mutation
      .mutateAsync(input)
      .then(
        (result) => hasLeft.current && typeof result === 'string' && tell(result),
        (error: unknown) => hasLeft.current && showError(error),
      )
      .finally(() => (busy.current = false));
  }
  return { ...mutation, mutate: start };
}
