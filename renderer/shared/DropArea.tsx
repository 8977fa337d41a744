import { useState, type ReactNode } from 'react';
import { showError } from './api.ts';

interface Props {
  className: string;
  label: string;
  /** Shown while files are held over it. */
  hint: string;
  onFiles: (files: File[]) => unknown;
  children: ReactNode;
}

/** A part of the screen that takes dropped files and folders. */
export function DropArea({ className, label, hint, onFiles, children }: Props) {
  const [over, setOver] = useState(false);
  return (
    <section
      className={`drop ${className}`}
      aria-label={label}
      data-over={over || undefined}
      data-hint={hint}
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes('Files')) return;
        event.preventDefault();
        // Anything but a copy would let the system remove the source.
        event.dataTransfer.dropEffect = 'copy';
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        Promise.try(onFiles, [...event.dataTransfer.files]).catch(showError);
      }}
    >
      {children}
    </section>
  );
}
