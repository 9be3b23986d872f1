import { sizeText } from './size-text';

export type DocumentFormat = 'pdf' | 'docx' | 'html' | 'text' | 'csv';

const FORMAT_BY_EXTENSION = new Map<string, DocumentFormat>([
  ['.pdf', 'pdf'],
  ['.docx', 'docx'],
  ['.html', 'html'],
  ['.htm', 'html'],
  ['.md', 'text'],
  ['.markdown', 'text'],
  ['.txt', 'text'],
  ['.csv', 'csv'],
  ['.tsv', 'csv'],
]);

export const DOCUMENT_EXTENSIONS = [...FORMAT_BY_EXTENSION.keys()];
export const DOCUMENT_KINDS = 'PDF, Word (.docx), HTML, Markdown, text or CSV';

export function documentFormatOf(fileName: string): DocumentFormat | undefined {
  return FORMAT_BY_EXTENSION.get(fileName.slice(fileName.lastIndexOf('.')).toLowerCase());
}

export function documentTooLarge(limitBytes: number): string {
  return `This file is over the limit of ${sizeText(limitBytes)}. Split it, or raise PERMITRY_MAX_DOCUMENT_BYTES.`;
}
