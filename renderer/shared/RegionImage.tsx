import { pictureUrl, regionOf, type Face } from '../../app/contract/index.ts';

/** The pixels around a face, in its image's own coordinates. */
export function RegionImage({
  face,
  ...style
}: {
  /** It is shown with its repairs, if it has any. */
  face: Face;
  filter?: string;
  imageRendering?: 'auto' | 'pixelated';
}) {
  const [x, y, width, height] = regionOf(face);
  const href = pictureUrl(face.id, face.repairs ? 'repaired' : 'region');
  return <image {...{ href, x, y, width, height, style }} preserveAspectRatio="none" />;
}
