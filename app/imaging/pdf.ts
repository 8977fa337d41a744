// A PDF's pages as pixels, drawn by PDFium in WebAssembly at the resolution of the scan on them.
import { best } from '../domain/faces/faces.ts';
import type { Size } from '../domain/faces/geometry.ts';
import { MOST } from '../domain/shared/file-kinds.ts';
import { HeapLimitError, startPdfium, type Pdfium } from './pdfium.ts';

// From PDFium's public headers.
const IMAGE = 3;
const FORM = 5;
const WRONG_PASSWORD = 4;
const FILE_ATTACHMENT = 17;
const XFA_FULL = 2;
const AS_DISPLAYED = 0;
const FLATTENED = 1;
const WITH_ANNOTATIONS_IN_RGB_ORDER = 0x01 | 0x10;

/** Pixels a point, which is 1/72 inch. */
const SCALE = { withNoImage: 100 / 72, finest: 400 / 72 };
/** A small page is drawn finer than that, up to this long side. No page gets more than these pixels. */
const SMALL_PAGE_SIDE = 4000;
const MOST_PIXELS = 40e6;
/** A narrower image says nothing of the scan's resolution. A low one does: printer drivers cut a photo into strips. */
const LEAST_IMAGE_WIDTH = 48;

/** While a page is drawn. JPEG 2000 is decoded into four bytes a channel, and then copied. */
const BYTES_AN_IMAGE_PIXEL = 20;
/** The page's own bitmap, the layers of transparent parts, and images that are hidden in patterns and masks. */
const BYTES_FOR_DRAWING = 12 * MOST_PIXELS;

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
function written(pdf: Pdfium, count: number, type: 'i32' | 'float', call: (pointer: number) => unknown): number[] {
  const pointer = pdf.malloc(4 * count);
  call(pointer);
  const values = Array.from({ length: count }, (_, i): number => pdf.pdfium.getValue(pointer + 4 * i, type));
  pdf.free(pointer);
  return values;
}

function imagesIn(pdf: Pdfium, object: number, outerScale = 1): (Size & { scale: number; object: number })[] {
  const type = pdf.FPDFPageObj_GetType(object);
  if (type !== IMAGE && type !== FORM) return [];
  const [a = 1, b = 0] = written(pdf, 6, 'float', (matrix) => pdf.FPDFPageObj_GetMatrix(object, matrix));
  const stretch = outerScale * Math.hypot(a, b);
  if (type === FORM) {
    return Array.from({ length: pdf.FPDFFormObj_CountObjects(object) }, (_, i) =>
      imagesIn(pdf, pdf.FPDFFormObj_GetObject(object, i), stretch),
    ).flat();
  }
  const [width = 0, height = 0] = written(pdf, 2, 'i32', (at) =>
    pdf.FPDFImageObj_GetImagePixelSize(object, at, at + 4),
  );
  return width >= LEAST_IMAGE_WIDTH ? [{ width, height, object, scale: width / stretch }] : [];
}

function draw(pdf: Pdfium, page: number, wanted: number): ReturnType<PdfPage['draw']> {
  const across = pdf.FPDF_GetPageWidthF(page);
  const down = pdf.FPDF_GetPageHeightF(page);
  const finest = Math.max(SCALE.finest, SMALL_PAGE_SIDE / Math.max(across, down));
  const scale = Math.min(wanted, finest, Math.sqrt(MOST_PIXELS / (across * down)));
  const [width = 1, height = 1] = [across, down].map((side) => Math.max(1, Math.round(side * scale)));
  const bitmap = pdf.FPDFBitmap_Create(width, height, 1);
  if (!bitmap) throw new Error('out of memory');
  pdf.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xff_ff_ff_ff);
  pdf.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS_IN_RGB_ORDER);
  const start = pdf.FPDFBitmap_GetBuffer(bitmap);
  const rgba = pdf.heap().slice(start, start + 4 * width * height);
  pdf.FPDFBitmap_Destroy(bitmap);
  return { width, height, rgba };
}

function storedBytesOf(pdf: Pdfium, image: number): Uint8Array {
  const length = image && pdf.FPDFImageObj_GetImageDataRaw(image, 0, 0);
  const memory = pdf.malloc(length);
  if (length) pdf.FPDFImageObj_GetImageDataRaw(image, memory, length);
  const bytes = pdf.heap().slice(memory, memory + length);
  pdf.free(memory);
  return bytes;
}

function decodes(pdf: Pdfium, image: number): boolean {
  const bitmap = pdf.FPDFImageObj_GetBitmap(image);
  pdf.FPDFBitmap_Destroy(bitmap);
  return bitmap !== 0;
}

function hasPaperclip(pdf: Pdfium, page: number): boolean {
  return Array.from({ length: pdf.FPDFPage_GetAnnotCount(page) }, (_, i) => {
    const annotation = pdf.FPDFPage_GetAnnot(page, i);
    const type = pdf.FPDFAnnot_GetSubtype(annotation);
    pdf.FPDFPage_CloseAnnot(annotation);
    return type;
  }).includes(FILE_ATTACHMENT);
}

/** With its form fields and stamps, which often hold the photo, made part of it. */
function flattened(pdf: Pdfium, document: number, page: number, index: number): number {
  if (!page || pdf.FPDFPage_Flatten(page, AS_DISPLAYED) !== FLATTENED) return page;
  pdf.FPDF_ClosePage(page);
  return pdf.FPDF_LoadPage(document, index);
}

function describe(pdf: Pdfium, page: number): PdfPage {
  const images = Array.from({ length: pdf.FPDFPage_CountObjects(page) }, (_, i) =>
    imagesIn(pdf, pdf.FPDFPage_GetObject(page, i)),
  ).flat();
  const largest = best(images, ({ width, height }) => width * height) ?? { width: 0, height: 0, object: 0 };
  pdf.allow(
    BYTES_FOR_DRAWING + images.reduce((sum, { width, height }) => sum + BYTES_AN_IMAGE_PIXEL * width * height, 0),
  );
  return {
    largest,
    scan: () => storedBytesOf(pdf, largest.object),
    decodes: () => decodes(pdf, largest.object),
    draw: () => draw(pdf, page, best(images, ({ scale }) => scale)?.scale ?? SCALE.withNoImage),
  };
}

function open(pdf: Pdfium, bytes: Uint8Array, index: number): Pdf | 'locked' {
  const memory = pdf.malloc(bytes.length);
  pdf.heap().set(bytes, memory);
  const document = pdf.FPDF_LoadMemDocument(memory, bytes.length, '');
  if (!document && pdf.FPDF_GetLastError() === WRONG_PASSWORD) return 'locked';
  if (!document) throw new Error('PDFium cannot open it');
  const loaded = pdf.FPDF_LoadPage(document, index);
  const paperclip = hasPaperclip(pdf, loaded);
  const page = flattened(pdf, document, loaded, index);
  return {
    pages: pdf.FPDF_GetPageCount(document),
    attached: paperclip || (index === 0 && pdf.FPDFDoc_GetAttachmentCount(document) > 0),
    dynamic: pdf.FPDF_GetFormType(document) === XFA_FULL,
    page: page ? describe(pdf, page) : null,
  };
}

/** Each page gets a PDFium of its own, which is dropped whole after `use`, so nothing needs closing. */
export async function withPdf<T>(
  bytes: Uint8Array,
  index: number,
  use: (opened: Pdf) => T,
): Promise<T | 'locked' | 'too intricate'> {
  // PDFium copies what it reads of the file.
  const pdf = await startPdfium(2 * bytes.length + MOST.pageMegabytes * 1e6);
  try {
    const opened = open(pdf, bytes, index);
    return opened === 'locked' ? opened : use(opened);
  } catch (error) {
    if (error instanceof HeapLimitError) return 'too intricate';
    throw error;
  }
}
