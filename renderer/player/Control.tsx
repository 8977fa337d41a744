import { Button, type ButtonProps } from '@mantine/core';
import { REPEATABLE } from '../shared/gestures.ts';
import { KEYS, keyText, useKey, type Action } from '../shared/keys.ts';

interface Props extends ButtonProps {
  action: Action;
  run: () => unknown;
  /** For a button that shows only a sign. */
  isSign?: boolean;
  isPressed?: boolean;
}

/** A button with its key. A click leaves the focus where it was, so that the space bar goes on playing and pausing. */
export function Control({ action, run, isSign, isPressed, ...button }: Props) {
  const [key, words] = KEYS[action];
  useKey(action, () => button.disabled || button.loading || run());
  return (
    <Button
      variant={isPressed ? 'light' : 'default'}
      size="compact-sm"
      fz="xs"
      flex="none"
      title={`${words} (${keyText(key)})`}
      aria-label={isSign ? words : undefined}
      aria-pressed={isPressed}
      {...REPEATABLE}
      {...button}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => void run()}
    />
  );
}
