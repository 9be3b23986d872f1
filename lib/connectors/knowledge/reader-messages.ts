import type { ErrorBody } from '@/lib/rules/errors';

export interface DocumentFile {
  name: string;
  /** The bytes, or their base64, which the reader decodes off the gateway's thread. */
  content: Blob | string;
  /** For text that is not UTF-8 and does not say so itself. */
  encoding?: string | undefined;
}

export interface Passage {
  position: number;
  page: number | null;
  text: string;
  terms: string;
}

export interface PageFacts {
  /** Null for formats that have no pages. */
  pageCount: number | null;
  /** Blank or scanned. */
  pagesWithoutText: number;
}

export interface ReadOrder extends Omit<DocumentFile, 'content'> {
  maxPassages: number;
}

export interface ReadDocument {
  pages: PageFacts;
  passageCount: number;
}

// The file goes in slices and its passages come in pieces, so that no one message holds up the gateway's thread.
export type ReadRequest =
  | { kind: 'begin'; mostBytes: number }
  | { kind: 'slice'; slice: Uint8Array | string }
  | ({ kind: 'read' } & ReadOrder)
  /** The last piece is stored, so the next may come. */
  | { kind: 'stored' };

export type ReadReply =
  /** `Passage[]` as JSON, few enough to store in one short statement. */
  | { kind: 'piece'; json: string }
  | { kind: 'done'; document: ReadDocument }
  | { kind: 'failed'; error: ErrorBody };
