import { Button, Modal, type ButtonProps, type ModalProps } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';

interface Props extends Omit<ButtonProps, 'children'> {
  label: string;
  title?: string;
  width?: ModalProps['size'];
  children: ReactNode | ((close: () => void) => ReactNode);
}

/** A button that opens a dialog. */
export function ModalButton({ label, title = label, width, children, ...button }: Props) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" size="xs" {...button} onClick={open}>
        {label}…
      </Button>
      <Modal opened={opened} onClose={close} title={title} size={width} fullScreen={width === 'full'}>
        {opened && (typeof children === 'function' ? children(close) : children)}
      </Modal>
    </>
  );
}
