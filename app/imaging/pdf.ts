// A PDF's pages as pixels, drawn by PDFium in WebAssembly at the resolution of the scan on them.
import { readFile } from 'node:fs/promises';
import { init } from '@embedpdf/pdfium';
import { best } from '../domain/faces.ts';
import type { Size } from '../domain/geometry.ts';

const pdf = await init({ wasmBinary: await readFile(new URL(import.meta.resolve('@embedpdf/pdfium/pdfium.wasm'))) });
pdf.PDFiumExt_Init();
const { malloc, free } = pdf.pdfium.wasmExports;

// From PDFium's public headers.
const [IMAGE, FORM] = [3, 5];
const [WRONG_PASSWORD, FILE_ATTACHMENT, XFA_FULL] = [4, 17, 2];
const [AS_DISPLAYED, FLATTENED] = [0, 1];
const WITH_ANNOTATIONS_IN_RGB_ORDER = 0x01 | 0x10;

/** Pixels a point, which is 1/72 inch. */
const SCALE = { withNoImage: 100 / 72, finest: 400 / 72 };
/** A small page is drawn finer than that, up to this long side. No page gets more than these pixels. */
const [SMALL_PAGE_SIDE, MOST_PIXELS] = [4000, 40e6];
/** A narrower image says nothing of the scan's resolution. A low one does: printer drivers cut a photo into strips. */
const LEAST_IMAGE_WIDTH = 48;

export interface PdfPage {
  /** Of the largest image on it, which has to be decoded whole. */
  largest: Size;
  /** That image as it is stored. */
  scan: () => Uint8Array;
  /** Whether that image can be decoded at all, which takes as long as drawing it. */
  decodes: () => boolean;
  draw: () => Size & { rgba: Uint8Array };
}

export interface Pdf {
  pages: number;
  /** Files are attached to this page, or, if it is the first, to the whole. */
  attached: boolean;
  /** It is an XFA form, whose pages are mostly a stand-in. */
  dynamic: boolean;
  /** Null if it cannot be read. */
  page: PdfPage | null;
}

/** What a call writes through a pointer. */
function written(count: number, type: 'i32' | 'float', call: (pointer: number) => unknown): number[] {
  const pointer = malloc(4 * count);
  call(pointer);
  const values = Array.from({ length: count }, (_, i): number => pdf.pdfium.getValue(pointer + 4 * i, type));
  free(pointer);
  return values;
}

function imagesIn(object: number, outerScale = 1): (Size & { scale: number; object: number })[] {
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
  return width >= LEAST_IMAGE_WIDTH ? [{ width, height, object, scale: width / stretch }] : [];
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

function storedBytesOf(image: number): Uint8Array {
  const length = image && pdf.FPDFImageObj_GetImageDataRaw(image, 0, 0);
  const memory = malloc(length);
  if (length) pdf.FPDFImageObj_GetImageDataRaw(image, memory, length);
  const bytes = heap().slice(memory, memory + length);
  free(memory);
  return bytes;
}

function decodes(image: number): boolean {
  const bitmap = pdf.FPDFImageObj_GetBitmap(image);
  pdf.FPDFBitmap_Destroy(bitmap);
  return bitmap !== 0;
}

function hasPaperclip(page: number): boolean {
  return Array.from({ length: pdf.FPDFPage_GetAnnotCount(page) }, (_, i) => {
    const annotation = pdf.FPDFPage_GetAnnot(page, i);
    const type = pdf.FPDFAnnot_GetSubtype(annotation);
    pdf.FPDFPage_CloseAnnot(annotation);
    return type;
  }).includes(FILE_ATTACHMENT);
}

/** With its form fields and stamps, which often hold the photo, made part of it. */
function flattened(document: number, page: number, index: number): number {
  if (!page || pdf.FPDFPage_Flatten(page, AS_DISPLAYED) !== FLATTENED) return page;
  pdf.FPDF_ClosePage(page);
  return pdf.FPDF_LoadPage(document, index);
}

function describe(page: number): PdfPage {
  const images = Array.from({ length: pdf.FPDFPage_CountObjects(page) }, (_, i) =>
    imagesIn(pdf.FPDFPage_GetObject(page, i)),
  ).flat();
  const largest = best(images, ({ width, height }) => width * height) ?? { width: 0, height: 0, object: 0 };
  return {
    largest,
    scan: () => storedBytesOf(largest.object),
    decodes: () => decodes(largest.object),
    draw: () => draw(page, best(images, ({ scale }) => scale)?.scale ?? SCALE.withNoImage),
  };
}

/** The page is open for as long as `use` runs. */
export function withPdf<T>(bytes: Uint8Array, index: number, use: (opened: Pdf) => T): T | 'locked' {
  const memory = malloc(bytes.length);
  heap().set(bytes, memory);
  const document = pdf.FPDF_LoadMemDocument(memory, bytes.length, '');
  const loaded = document && pdf.FPDF_LoadPage(document, index);
  const paperclip = hasPaperclip(loaded);
  const page = flattened(document, loaded, index);
  try {
    if (!document && pdf.FPDF_GetLastError() === WRONG_PASSWORD) return 'locked';
    if (!document) throw new Error('PDFium cannot open it');
    return use({
      pages: pdf.FPDF_GetPageCount(document),
      attached: paperclip || (index === 0 && pdf.FPDFDoc_GetAttachmentCount(document) > 0),
      dynamic: pdf.FPDF_GetFormType(document) === XFA_FULL,
      page: page ? describe(page) : null,
    });
  } finally {
    if (page) pdf.FPDF_ClosePage(page);
    if (document) pdf.FPDF_CloseDocument(document);
    free(memory);
  }
}
