// A template is an occluder as it would lie on a frontal face in the aligned crop, with room below for the chin.
import type { Size } from '../../domain/faces/geometry.ts';
import { CROP_LANDMARKS, CROP_SIDE } from '../align.ts';

/** Template pixels to one of the crop's. */
export const DETAIL = 2;
export const TEMPLATE_SIZE: Size = { width: CROP_SIDE * DETAIL, height: 128 * DETAIL };

export const MIDLINE = CROP_SIDE / 2;
export const EYE_LINE = CROP_LANDMARKS[0]![1];

/** Red, green, blue and alpha from 0 to 1, row by row, with the colours multiplied by alpha. */
export type Template = Float32Array;

/** From 0 to 255. */
export type Colour = readonly [red: number, green: number, blue: number];

export const BLACK: Colour = [0, 0, 0];
export const WHITE: Colour = [255, 255, 255];

/** Lays a colour over what is already at this point. */
export type Brush = (colour: Colour, opacity: number) => void;

export function clamp(value: number): number {
  return Math.max(0, Math.min(1, value));
}

/** How much of a point a shape covers, given the distance to its edge: negative inside. */
export function inside(distance: number, softness = 0.7): number {
  return clamp(0.5 - distance / softness);
}

/** 1 on a line, fading over `width`. */
export function ridge(distance: number, width: number): number {
  return Math.exp(-((distance / width) ** 2));
}

/** About the distance to a rounded shape with these half sides: an ellipse at a squareness of 2, boxier above. */
export function roundedBox(x: number, y: number, halfWidth: number, halfHeight: number, squareness: number): number {
  const radius = (Math.abs(x / halfWidth) ** squareness + Math.abs(y / halfHeight) ** squareness) ** (1 / squareness);
  return radius === 0 ? -halfHeight : (1 - 1 / radius) * Math.hypot(x, y);
}

/** @param paint gets each point in the crop's pixels: x from the face's midline, y from the top */
export function paintTemplate(paint: (x: number, y: number, brush: Brush) => void): Template {
  const { width, height } = TEMPLATE_SIZE;
  const template = new Float32Array(4 * width * height);
  let at = 0;
  const brush: Brush = (colour, opacity) => {
    const alpha = clamp(opacity);
    if (alpha === 0) return;
    for (let c = 0; c < 4; c++)
      template[at + c] = alpha * (c < 3 ? colour[c]! / 255 : 1) + (1 - alpha) * template[at + c]!;
  };
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at += 4)
      paint((column + 0.5) / DETAIL - MIDLINE, (row + 0.5) / DETAIL, brush);
  }
  return template;
}
