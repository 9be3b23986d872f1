import type { Components } from 'react-markdown';
import { Code, CodeBlock } from './code';

/** How Markdown looks in the Studio. What a link or a picture may do is left to the caller. */
export const MARKDOWN_PARTS: Components = {
  h2: ({ id, children }) => (
    <h2 id={id} className="mt-4 text-base font-semibold tracking-tight first:mt-0">
      {children}
    </h2>
  ),
  h3: ({ id, children }) => (
    <h3 id={id} className="mt-2 font-semibold">
      {children}
    </h3>
  ),
  ul: ({ children }) => <ul className="list-disc space-y-1.5 pl-5 marker:text-muted">{children}</ul>,
  ol: ({ children, start }) => (
    <ol start={start} className="list-decimal space-y-1.5 pl-5 marker:text-muted">
      {children}
    </ol>
  ),
  strong: ({ children }) => <strong className="font-semibold">{children}</strong>,
  code: ({ children }) => <Code className="wrap-break-word">{children}</Code>,
  pre({ node }) {
    const code = node?.children[0];
    const text = code?.type === 'element' ? code.children[0] : undefined;
    return <CodeBlock className="in-[li]:my-2" code={text?.type === 'text' ? text.value.trimEnd() : ''} />;
  },
  table: ({ children }) => (
    <div tabIndex={0} className="overflow-x-auto rounded-xl border bg-surface">
      <table className="w-full text-left">{children}</table>
    </div>
  ),
  th: ({ children, style }) => (
    <th scope="col" style={style} className="bg-canvas px-4 py-2 text-xs font-medium text-muted">
      {children}
    </th>
  ),
  td: ({ children, style }) => (
    <td style={style} className="border-t px-4 py-2 align-top">
      {children}
    </td>
  ),
};
