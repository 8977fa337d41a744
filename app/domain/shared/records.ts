export interface Stamp {
  createdAt: string;
  createdBy: string;
}

export interface Page {
  offset: number;
  limit: number;
}

export const EVERYTHING: Page = { offset: 0, limit: -1 };
