// A PDF's pages as pixels, drawn by PDFium in WebAssembly at the resolution of the scan on them.
import { readFile } from 'node:fs/promises';
import { init } from '@embedpdf/pdfium';
import type { Size } from '../domain/geometry.ts';

const pdf = await init({ wasmBinary: await readFile(new URL(import.meta.resolve('@embedpdf/pdfium/pdfium.wasm'))) });
pdf.PDFiumExt_Init();
const { malloc, free } = pdf.pdfium.wasmExports;

// From PDFium's public headers.
const [IMAGE, FORM] = [3, 5];
const WRONG_PASSWORD = 4;
const WITH_ANNOTATIONS_IN_RGB_ORDER = 0x01 | 0x10;

/** Pixels a point, which is 1/72 inch. */
const SCALE = { withNoImage: 100 / 72, finest: 400 / 72 };
/** A small page is drawn finer than that, up to this long side. No page gets more than these pixels. */
const [SMALL_PAGE_SIDE, MOST_PIXELS] = [4000, 40e6];
/** A smaller image shows no face, and says nothing of the scan's resolution. */
const LEAST_IMAGE_SIDE = 48;

export interface PdfPage {
  pages: number;
  /** Of the largest image on it, which has to be decoded whole. */
  largest: Size;
  draw: () => Size & { rgba: Uint8Array };
}

/** What a call writes through a pointer. */
function written(count: number, type: 'i32' | 'float', call: (pointer: number) => unknown): number[] {
  const pointer = malloc(4 * count);
  call(pointer);
  const values = Array.from({ length: count }, (_, i): number => pdf.pdfium.getValue(pointer + 4 * i, type));
  free(pointer);
  return values;
}

function imagesIn(object: number, outerScale = 1): (Size & { scale: number })[] {
  const type = pdf.FPDFPageObj_GetType(object);
  if (type !== IMAGE && type !== FORM) return [];
  const [a = 1, b = 0] = written(6, 'float', (matrix) => pdf.FPDFPageObj_GetMatrix(object, matrix));
  const stretch = outerScale * Math.hypot(a, b);
  if (type === FORM) {
    return Array.from({ length: pdf.FPDFFormObj_CountObjects(object) }, (_, i) =>
      imagesIn(pdf.FPDFFormObj_GetObject(object, i), stretch),
    ).flat();
  }
  const [width = 0, height = 0] = written(2, 'i32', (at) => pdf.FPDFImageObj_GetImagePixelSize(object, at, at + 4));
  return Math.min(width, height) >= LEAST_IMAGE_SIDE ? [{ width, height, scale: width / stretch }] : [];
}

function draw(page: number, wanted: number): ReturnType<PdfPage['draw']> {
  const [across, down] = [pdf.FPDF_GetPageWidthF(page), pdf.FPDF_GetPageHeightF(page)];
  const finest = Math.max(SCALE.finest, SMALL_PAGE_SIDE / Math.max(across, down));
  const scale = Math.min(wanted, finest, Math.sqrt(MOST_PIXELS / (across * down)));
  const [width = 1, height = 1] = [across, down].map((side) => Math.max(1, Math.round(side * scale)));
  const bitmap = pdf.FPDFBitmap_Create(width, height, 1);
  if (!bitmap) throw new Error('out of memory');
  pdf.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xff_ff_ff_ff);
  pdf.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS_IN_RGB_ORDER);
  const start = pdf.FPDFBitmap_GetBuffer(bitmap);
  const rgba = heap().slice(start, start + 4 * width * height);
  pdf.FPDFBitmap_Destroy(bitmap);
  return { width, height, rgba };
}

/** Asked for anew each time, since the heap moves when it grows. */
function heap(): Uint8Array {
  return Reflect.get(pdf.pdfium, 'HEAPU8');
}

/** The page is open for as long as `use` runs. */
export function withPdfPage<T>(bytes: Uint8Array, index: number, use: (page: PdfPage) => T): T | 'locked' {
  const memory = malloc(bytes.length);
  heap().set(bytes, memory);
  const document = pdf.FPDF_LoadMemDocument(memory, bytes.length, '');
  const page = document && pdf.FPDF_LoadPage(document, index);
  try {
    if (!document && pdf.FPDF_GetLastError() === WRONG_PASSWORD) return 'locked';
    if (!page) throw new Error(`PDFium cannot open ${document ? 'the page' : 'it'}`);
    const images = Array.from({ length: pdf.FPDFPage_CountObjects(page) }, (_, i) =>
      imagesIn(pdf.FPDFPage_GetObject(page, i)),
    ).flat();
    return use({
      pages: pdf.FPDF_GetPageCount(document),
      largest: images.reduce<Size>((p, q) => (q.width * q.height > p.width * p.height ? q : p), {
        width: 0,
        height: 0,
      }),
      draw: () => draw(page, images.reduce((most, { scale }) => Math.max(most, scale), 0) || SCALE.withNoImage),
    });
  } finally {
    if (page) pdf.FPDF_ClosePage(page);
    if (document) pdf.FPDF_CloseDocument(document);
    free(memory);
  }
}
