import type { JSX } from "preact";
import type { Html } from "../../lessons/markdown";

/** A course's prose, which lessons/markdown.ts has made safe. */
export function Markup({ html, isInline }: { html: Html; isInline?: boolean }): JSX.Element {
  const Tag = isInline ? "span" : "div";
  return <Tag class="markup" dangerouslySetInnerHTML={{ __html: html }} />;
}
