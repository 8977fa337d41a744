// A screen that shows a job itself takes it out of the bar at the foot of the window.
import { useEffect } from 'react';
import { create } from 'zustand';
import type { Job, JobKind } from '../../app/contract/index.ts';
import { useJobs } from './activity.ts';

export const useShownInPlace = create<number[]>(() => []);

/** The jobs of one kind, for a screen that shows them. */
export function useJobsInPlace(kind: JobKind, isShown: (job: Job) => boolean = () => true): Job[] {
  const jobs = useJobs().filter((job) => job.kind === kind && isShown(job));
  const key = jobs.map(({ id }) => id).join();
  useEffect(() => {
    const ids = key.split(',').map(Number);
    useShownInPlace.setState((shown) => [...shown, ...ids], true);
    return () => useShownInPlace.setState((shown) => shown.filter((id) => !ids.includes(id)), true);
  }, [key]);
  return jobs;
}
