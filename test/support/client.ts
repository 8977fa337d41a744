// An engine as its clients have it, over oRPC in this process.
import { clientOf, grant } from '../../app/contract/in-process.ts';

/** The window's engine: its long database work runs on threads, and the command line's own calls are closed. */
export const AS_FOR_WINDOW = { isCommandLine: false, fetch };

export function engineApi(workbench) {
  const call = (token, method, input = {}, options?): Promise<any> =>
    clientOf({ workbench, token })[method](input, options);
  return {
    call,
    select: grant,
    picture: async (token, id, view) => (await call(token, 'picture', { id, view })).bytes(),
  };
}
