import type { ReactNode } from 'react';
import { pictureUrl, type Face, type PictureKind } from '../../app/contract/index.ts';

export function Picture({
  face,
  view,
  size,
  alt = '',
  isLazy = false,
}: {
  isLazy?: boolean;
  face: Pick<Face, 'id'>;
  view: PictureKind;
  size: number | string;
  alt?: string;
}) {
  return (
    <img
      key={face.id}
      className="picture"
      src={pictureUrl(face.id, view)}
      alt={alt}
      draggable={false}
      loading={isLazy ? 'lazy' : undefined}
      style={{ width: size }}
    />
  );
}

/** The whole image that a face is in. Children are drawn over it in the image's own coordinates. */
export function Original({ face, height, children }: { face: Face; height: number | string; children: ReactNode }) {
  const { image } = face;
  return (
    <svg
      role="img"
      aria-label="The whole image"
      viewBox={`0 0 ${image.width} ${image.height}`}
      style={{ display: 'block', width: '100%', height, background: 'var(--surround)' }}
    >
      <image key={face.id} href={pictureUrl(face.id, 'original')} {...image} preserveAspectRatio="none" />
      {children}
    </svg>
  );
}

/** A light line on a dark one, which shows on any ground. */
export function FaceBox({
  face: {
    box: [x, y, width, height],
  },
  colour = '#ffe14d',
  isDashed = false,
}: {
  face: Pick<Face, 'box'>;
  colour?: string;
  isDashed?: boolean;
}) {
  return [
    { stroke: '#000', strokeWidth: 4 },
    { stroke: colour, strokeWidth: 2, strokeDasharray: isDashed ? '6 4' : undefined },
  ].map((line) => (
    <rect key={line.stroke} {...{ x, y, width, height }} {...line} fill="none" vectorEffect="non-scaling-stroke" />
  ));
}
