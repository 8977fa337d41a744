import { useState, type PointerEvent, type WheelEvent } from 'react';
import type { Point } from '../../app/contract/index.ts';

const ZOOM = { least: 0.25, most: 64 };
const WHOLE = { zoom: 1, x: 0, y: 0 };

/** Where the pointer is, in an SVG element's own coordinates. */
export function pointIn(
  element: SVGGraphicsElement,
  { clientX, clientY }: { clientX: number; clientY: number },
): Point {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(element.getScreenCTM()!.inverse());
  return [x, y];
}

/** Zoom and pan, for any number of SVG pictures that are to move together. */
export function useViewport() {
  const [{ zoom, x, y }, setView] = useState(WHOLE);

  function zoomBy(factor: number, [aboutX, aboutY]: Point = [0, 0]): void {
    setView((view) => {
      const by = Math.max(ZOOM.least, Math.min(ZOOM.most, view.zoom * factor)) / view.zoom;
      return { zoom: view.zoom * by, x: aboutX + by * (view.x - aboutX), y: aboutY + by * (view.y - aboutY) };
    });
  }

  return {
    zoom,
    zoomBy,
    transform: `translate(${x} ${y}) scale(${zoom})`,
    reset: () => setView(WHOLE),
    handlers: {
      onWheel: (event: WheelEvent<SVGSVGElement>) =>
        zoomBy(1.002 ** -event.deltaY, pointIn(event.currentTarget, event)),
      onPointerMove({ buttons, currentTarget, movementX, movementY }: PointerEvent<SVGSVGElement>): void {
        const unit = currentTarget.getScreenCTM()!.a;
        if (buttons === 1) setView((view) => ({ ...view, x: view.x + movementX / unit, y: view.y + movementY / unit }));
      },
    },
  };
}

export type Viewport = ReturnType<typeof useViewport>;
