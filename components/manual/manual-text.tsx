import type { ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import rehypeSlug from 'rehype-slug';
import remarkGfm from 'remark-gfm';
import { MARKDOWN_PARTS, PageLink } from '@/components/ui';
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

const PARTS: Components = { ...MARKDOWN_PARTS, a: Link };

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
