/** A printable document. All of its text is set as text, whatever marks it holds. */
export interface Document {
  title: string;
  /** Stand on every page. */
  header: string;
  footer: string;
  blocks: Block[];
}

export type Block =
  | { heading: string; level: 1 | 2 | 3 }
  | { text: string; strong?: boolean }
  | { facts: [name: string, value: string][] }
  /** The first row is the header. Each width is a share of the page's. */
  | { rows: string[][]; widths: number[] }
  /** A file inside the document, by its name. */
  | { attachment: string; csv: string }
  | { pictures: { jpeg: Uint8Array; caption: string }[] }
  | { svg: Uint8Array; caption: string }
  /** Shares on a scale from 0 to `end`, with a line at `mark`. */
  | {
      bars: { label: string; value: number; interval: [number, number] }[];
      caption: string;
      end: number;
      mark?: number;
    };
