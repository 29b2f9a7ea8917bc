// A course is a stranger's text. Its HTML is shown as text, it loads nothing, and its links lead
// only to the web or to mail.
import MarkdownIt, { type Env, type Token } from "markdown-it";

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
const OWN_IMAGE = /^data:image\/(png|gif|jpeg|webp);/i;

const markdown = new MarkdownIt({ html: false, linkify: false });
const { rules } = markdown.renderer;
const drawImage = rules.image;

markdown.validateLink = (address) => SAFE_LINK.test(address) || OWN_IMAGE.test(address);

rules.link_open = (tokens, index, options, _env, renderer) => {
  const link = tokens[index] as Token;
  if (!SAFE_LINK.test(String(link.attrGet("href")))) link.attrs = [];
  link.attrSet("target", "_blank");
  link.attrSet("rel", "noopener noreferrer");
  return renderer.renderToken(tokens, index, options);
};

// An image from elsewhere would tell its host who reads the course, so its description stands in.
rules.image = (tokens, index, options, env, renderer) => {
  const image = tokens[index] as Token;
  if (drawImage && OWN_IMAGE.test(String(image.attrGet("src"))))
    return drawImage(tokens, index, options, env, renderer);
  return `<i>${markdown.utils.escapeHtml(`[image: ${image.content}]`)}</i>`;
};

/** Safe to put into the page. Only this file makes it. */
export type Html = string & { readonly isSafe: true };

/** A paragraph, a heading, a list or a fence: all the tokens from its opening to its closing. */
export interface Block {
  tokens: Token[];
  first: Token;
  /** From 1. */
  line: number;
}

/** Splits tokens that stand at one level. */
export function blocksIn(tokens: Token[]): Block[] {
  const blocks: Block[] = [];
  let depth = 0;
  for (const token of tokens) {
    if (depth === 0) blocks.push({ tokens: [], first: token, line: (token.map?.[0] ?? 0) + 1 });
    blocks.at(-1)?.tokens.push(token);
    depth += token.nesting;
  }
  return blocks;
}

export const blocksOf = (text: string): Block[] => blocksIn(markdown.parse(text, {}));

export const innerBlocks = ({ tokens }: Block): Block[] => blocksIn(tokens.slice(1, -1));

export function htmlOf(blocks: Block[]): Html {
  const tokens = blocks.flatMap((block) => block.tokens);
  return markdown.renderer.render(tokens, markdown.options, {} as Env) as Html;
}

export const inlineHtmlOf = (text: string): Html => markdown.renderInline(text) as Html;

/** Of a heading or a paragraph, as it was written. */
export const sourceOfBlock = ({ tokens }: Block): string => tokens[1]?.content ?? "";

/** Without its marks. */
export function plainTextOf(inline: string): string {
  const parts = markdown.parseInline(inline, {})[0]?.children ?? [];
  return parts.map(({ type, content }) => (type === "softbreak" ? " " : content)).join("");
}
