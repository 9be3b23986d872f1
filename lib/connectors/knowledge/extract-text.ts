import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { DOCUMENT_KINDS, type DocumentFormat, documentFormatOf } from '@/lib/rules/document-formats';
import { messageOf, PermitryError } from '@/lib/rules/errors';

export interface Page {
  /** Null for formats that have no pages. */
  number: number | null;
  text: string;
}

type Extractor = (bytes: Buffer, encoding: string | undefined) => Promise<string | string[]>;

const EXTRACTORS: Record<DocumentFormat, Extractor> = {
  pdf: pdfPages,
  docx: wordText,
  html: (bytes, encoding) => htmlText(decode(bytes, encoding, { declaresEncoding: true })),
  csv: (bytes, encoding) => tableText(decode(bytes, encoding)),
  text: async (bytes, encoding) => decode(bytes, encoding),
};

const BLOCK_CHARACTERS = 32_000;

const unreadable = (message: string) => new PermitryError('unreadable', message);

/** A document's text, page by page. Rejects with a reason that the person who uploaded it can act on. */
export async function extractText(name: string, bytes: Buffer, encoding?: string): Promise<Page[]> {
  const format = documentFormatOf(name);
  if (!format) throw unreadable(`This kind of file can't be read. Save it as ${DOCUMENT_KINDS}.`);
  if (bytes.length === 0) throw unreadable('This file is empty.');

  const text = await EXTRACTORS[format](bytes, encoding);
  const pages = Array.isArray(text)
    ? text.map((page, index) => ({ number: index + 1, text: tidy(page) }))
    : [{ number: null, text: tidy(text) }];
  if (pages.some((page) => page.text)) return pages;
  throw unreadable(
    format === 'pdf'
      ? 'This PDF has no text, so it is probably a scan. Run text recognition (OCR) on it and upload it again.'
      : 'This file has no text in it.',
  );
}

/** By blocks of lines, because each step copies what it is given. Text that needs nothing is not copied at all. */
function tidy(text: string): string {
  const blocks: string[] = [];
  let changed = false;
  for (let start = 0, end; start < text.length; start = end) {
    end = text.indexOf('\n', start + BLOCK_CHARACTERS) + 1 || text.length;
    const block = text.slice(start, end);
    const tidied = tidyLines(block);
    changed ||= tidied !== block;
    blocks.push(tidied === block ? block : tidied);
  }
  return (changed ? blocks.join('') : text).replace(/\n{3,}/g, '\n\n').trim();
}

/** PostgreSQL stores neither NUL nor half a character. */
function tidyLines(text: string): string {
  return text
    .toWellFormed()
    .normalize('NFC')
    .replaceAll('\0', '')
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join('\n');
}

function decode(bytes: Buffer, encoding: string | undefined, { declaresEncoding = false } = {}): string {
  const byteOrderMarkOnly = 3;
  const text = decodeBuffer(bytes, {
    defaultEncoding: 'utf-8',
    userEncoding: encoding,
    maxBytes: declaresEncoding ? 1024 : byteOrderMarkOnly,
  });
  if (text.includes('\0'))
    throw unreadable(
      'This file holds NUL characters, so it is binary, damaged or unmarked UTF-16. Save it as UTF-8 text.',
    );
  if (text.includes('\ufffd') && !isUtf8(bytes)) {
    throw new PermitryError(
      'unreadable',
      `This file is not ${encoding ?? 'UTF-8'} text. Save it as UTF-8 (in Excel, "CSV UTF-8"), or name its encoding.`,
      { needs: 'encoding' },
    );
  }
  return text;
}

async function pdfPages(bytes: Buffer): Promise<string[]> {
  const pdf = await import('unpdf');
  try {
    const document = await pdf.getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    const { text } = await pdf.extractText(document);
    await document.destroy();
    return text;
  } catch (error) {
    if (error instanceof Error && error.name === 'PasswordException')
      throw unreadable('This PDF is protected by a password. Save a copy without one and upload that.');
    throw unreadable(`This file is damaged or is not a PDF. Export it again. (${messageOf(error)})`);
  }
}

/** Word keeps both its old format and files with a password in this container, not in a zip. */
const COMPOUND_FILE = 'd0cf11e0';

async function wordText(bytes: Buffer): Promise<string> {
  if (bytes.toString('hex', 0, 4) === COMPOUND_FILE) {
    throw unreadable(
      'This Word file is protected by a password, or is in the old .doc format. Save it as .docx without a password.',
    );
  }
  const { default: mammoth } = await import('mammoth');
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
  const html = await mammoth.convertToHtml({ buffer: bytes }, { convertImage }).catch(() => {
    throw unreadable('This file is damaged or is not a Word document. Save it again as .docx.');
  });
  return htmlText(html.value);
}

async function htmlText(html: string): Promise<string> {
  const { convert } = await import('html-to-text');
  const skipped = ['img', 'head', 'title', 'noscript', 'template', 'svg'];
  const headings = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];
  return convert(html, {
    wordwrap: false,
    // The default cuts long input without a word; the reader's memory limit is the bound here.
    limits: { maxInputLength: Infinity },
    formatters: {
      cell(element, walk, builder) {
        builder.addInline(' | ');
        walk(element.children, builder);
      },
      cellParagraph(element, walk, builder) {
        walk(element.children, builder);
        builder.addInline(' ');
      },
    },
    selectors: [
      ...skipped.map((selector) => ({ selector, format: 'skip' })),
      ...headings.map((selector) => ({ selector, options: { uppercase: false } })),
      { selector: 'a', options: { ignoreHref: true } },
      { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      { selector: 'td', format: 'cell' },
      { selector: 'th', format: 'cell' },
      { selector: 'td > p', format: 'cellParagraph' },
    ],
  });
}

/** Writes each row with its column names, so that a passage from the middle of a table stands on its own. */
async function tableText(csv: string): Promise<string> {
  const { default: papa } = await import('papaparse');
  const { data, errors } = papa.parse<string[]>(csv.replace(/\r\n?/g, '\n').replace(/^sep=.\n/i, ''), {
    skipEmptyLines: 'greedy',
    transform: (cell) => cell.trim(),
  });
  const unclosed = errors.find((error) => error.code === 'MissingQuotes');
  if (unclosed) {
    throw unreadable(
      `A quotation mark in row ${(unclosed.row ?? 0) + 1} is never closed. Fix the row, or export the file again.`,
    );
  }
  const filled = (row: string[]) => row.filter(Boolean);
  const width = data.reduce((widest, row) => Math.max(widest, filled(row).length), 0);
  const headerAt = data.findIndex((row) => filled(row).length > width / 2);
  const header = data[headerAt] ?? [];
  const labelled = (row: string[]) =>
    row.map((cell, column) => (cell && header[column] ? `${header[column]}: ${cell}` : cell));
  return data.map((row, index) => filled(index > headerAt ? labelled(row) : row).join(' | ')).join('\n');
}
