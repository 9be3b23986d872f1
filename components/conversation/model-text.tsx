import { memo } from 'react';
import Markdown, { type Components, type ExtraProps } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { MARKDOWN_PARTS } from '@/components/ui';

function partsFor(text: string): Components {
  // A tool's result can steer the model, and an address could carry data out.
  const asWritten = ({ node }: ExtraProps) =>
    node?.position && text.slice(node.position.start.offset, node.position.end.offset);
  return { ...MARKDOWN_PARTS, h1: MARKDOWN_PARTS.h2, a: asWritten, img: asWritten };
}

/** A model's Markdown. Its links, pictures and HTML stay the text that it wrote. */
export const ModelText = memo(function ModelText({ text }: { text: string }) {
  return (
    <div className="flex min-w-0 flex-col gap-2 wrap-anywhere [&_p]:whitespace-pre-line">
      <Markdown remarkPlugins={[remarkGfm]} components={partsFor(text)}>
        {text}
      </Markdown>
    </div>
  );
});
