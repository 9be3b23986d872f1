import type { ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import rehypeSlug from 'rehype-slug';
import remarkGfm from 'remark-gfm';
import { Code, CodeBlock, PageLink } from '@/components/ui';
import { manualHref } from '@/lib/rules/manual';

function Link({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href) return children;
  return href.startsWith('/') ? (
    <PageLink className="link" href={href}>
      {children}
    </PageLink>
  ) : (
    <a className="link" href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

const PARTS: Components = {
  a: Link,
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

/** Markdown from the manual's page `name`. The page's header shows its title, and the package has no pictures. */
export function ManualText({ name, markdown }: { name: string; markdown: string }) {
  return (
    <article className="flex min-w-0 flex-col gap-3 text-sm/6 *:empty:hidden">
      <Markdown
        skipHtml
        disallowedElements={['h1', 'img']}
        remarkPlugins={[remarkGfm]}
        rehypePlugins={[rehypeSlug]}
        urlTransform={(link) => manualHref(link, name)}
        components={PARTS}
      >
        {markdown}
      </Markdown>
    </article>
  );
}
