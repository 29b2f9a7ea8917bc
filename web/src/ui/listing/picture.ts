// Draws an element as it stands on the screen, in plain SVG that slides and drawing programs read:
// boxes, lines and text, with no style sheet and no HTML inside. Buttons that save it are left out.

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 6;
const SIDES = ["Top", "Right", "Bottom", "Left"] as const;
const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin"];
const TYPE = ["font-family", "font-size", "font-weight", "font-style"];
/** These show what the pointer could do, which a picture cannot. */
const LEFT_OUT = ".save-svg, select, tr:not(.has-break) > .dot";

const rounded = (value: number): number => Math.round(value * 10) / 10;
const isClear = (colour: string): boolean => colour === "rgba(0, 0, 0, 0)";
const valuesOf = (style: CSSStyleDeclaration, names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));

function add(parent: Element, name: string, attributes: Record<string, string | number>): Element {
  const element = parent.appendChild(document.createElementNS(SVG, name));
  for (const [key, value] of Object.entries(attributes))
    element.setAttribute(key, String(typeof value === "number" ? rounded(value) : value));
  return element;
}

const placeOf = ({ x, y, width, height }: DOMRect) => ({ x, y, width, height });

/** A break's line is an inset shadow, which takes no room in its row. */
function drawRule(into: Element, box: DOMRect, { boxShadow }: CSSStyleDeclaration): void {
  const [, fill, offset] = /^(rgba?\(.*?\)) 0px (-?[\d.]+)px 0px 0px inset$/.exec(boxShadow) ?? [];
  if (!fill) return;
  const height = Math.abs(Number(offset));
  const y = Number(offset) < 0 ? box.bottom - height : box.top;
  add(into, "rect", { ...placeOf(box), y, height, fill });
}

function drawBox(into: Element, box: DOMRect, style: CSSStyleDeclaration): void {
  const borders = SIDES.filter((side) => Number.parseFloat(style[`border${side}Width`]) > 0);
  const rx = Number.parseFloat(style.borderTopLeftRadius);
  if (!isClear(style.backgroundColor))
    add(into, "rect", { ...placeOf(box), rx, fill: style.backgroundColor });
  drawRule(into, box, style);
  const strokeOf = (side: (typeof SIDES)[number]) => ({
    fill: "none",
    stroke: style[`border${side}Color`],
    "stroke-width": style[`border${side}Width`],
    "stroke-dasharray": style[`border${side}Style`] === "dashed" ? "3 2" : "none",
  });
  if (borders.length === SIDES.length) {
    add(into, "rect", { ...placeOf(box), rx, ...strokeOf("Top") });
    return;
  }
  const { left, top, right, bottom } = box;
  const ends = {
    Top: { x1: left, y1: top, x2: right, y2: top },
    Right: { x1: right, y1: top, x2: right, y2: bottom },
    Bottom: { x1: left, y1: bottom, x2: right, y2: bottom },
    Left: { x1: left, y1: top, x2: left, y2: bottom },
  };
  for (const side of borders) add(into, "line", { ...ends[side], ...strokeOf(side) });
}

/** `middle` is that of the line. The baseline lies about a third of the type's size below it. */
function addText(into: Element, x: number, middle: number, style: CSSStyleDeclaration): Element {
  const y = middle + 0.35 * Number.parseFloat(style.fontSize);
  const isStruck = style.textDecorationLine.includes("line-through");
  return add(into, "text", {
    x,
    y,
    fill: style.color,
    ...valuesOf(style, TYPE),
    ...(isStruck && { "text-decoration": "line-through" }),
  });
}

/** The text of each line that the browser has wrapped a node into, without the space around it. */
function linesOf(node: Text): { text: string; box: DOMRect }[] {
  const range = document.createRange();
  const boxesOf = (start: number, end: number): DOMRectList => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return range.getClientRects();
  };
  const lines = [];
  const last = node.data.trimEnd().length;
  for (let start = node.data.search(/\S/); start >= 0 && start < last; ) {
    const top = boxesOf(start, start + 1)[0]?.top;
    const fitsUpTo = (end: number): boolean =>
      [...boxesOf(start, end)].every((box) => box.top === top);
    let end = last;
    if (!fitsUpTo(last)) for (end = start + 1; fitsUpTo(end + 1); ) end++;
    const text = node.data.slice(start, end).trimEnd();
    const box = boxesOf(start, start + text.length)[0];
    if (box) lines.push({ text, box });
    start = end + Math.max(0, node.data.slice(end).search(/\S/));
  }
  return lines;
}

// XML has no way to hold most control characters, or half of a surrogate pair.
const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");

function drawText(into: Element, node: Text, style: CSSStyleDeclaration): void {
  const foot = (node.parentElement?.closest("tr") ?? undefined)?.getBoundingClientRect().bottom;
  for (const { text, box } of linesOf(node)) {
    const middle = box.top + box.height / 2;
    if (foot !== undefined && middle > foot) return; // a long constant is cut short
    const drawn = addText(into, box.left, middle, style);
    // The reader's fonts may be wider than ours.
    drawn.setAttribute("textLength", String(rounded(box.width)));
    drawn.textContent = printable(text.replace(/\s/g, " "));
  }
}

/** Signs, dots and the arrows of folds are the style sheet's text. */
function drawSign(into: Element, element: Element, box: DOMRect): void {
  const style = getComputedStyle(element, "::before");
  const sign = /^"((?:[^"\\]|\\.)+)"/.exec(style.content)?.[1];
  if (!sign) return;
  const { paddingLeft, textIndent, lineHeight } = getComputedStyle(element);
  const x = box.left + Number.parseFloat(paddingLeft) + Number.parseFloat(textIndent);
  const drawn = addText(into, x, box.top + Number.parseFloat(lineHeight) / 2, style);
  drawn.setAttribute("opacity", style.opacity);
  drawn.textContent = printable(sign.replace(/\\(.)/g, "$1"));
}

/** So is the tag at the end of a break's row. */
function drawTag(into: Element, element: Element, box: DOMRect): void {
  const style = getComputedStyle(element, "::after");
  const tag = /^"(\w+)"/.exec(style.content)?.[1];
  if (!tag || style.position !== "absolute") return;
  const [left = 0, top = 0, padding = 0] = [style.left, style.top, style.paddingLeft].map(
    (length) => Number.parseFloat(length),
  );
  const place = new DOMRect(box.x + left, box.y + top, box.width - left, box.height - top);
  drawBox(into, place, style);
  addText(into, place.x + padding, place.y + place.height / 2, style).textContent = tag;
}

function copyDrawing(into: Element, drawing: SVGSVGElement, box: DOMRect): void {
  const copy = into.appendChild(drawing.cloneNode(true) as Element);
  const copies = [copy, ...copy.querySelectorAll("*")];
  [drawing, ...drawing.querySelectorAll("*")].forEach((original, index) => {
    const names = original.matches("text") ? ["fill", ...TYPE, "text-anchor"] : PAINT;
    const values = valuesOf(getComputedStyle(original), names);
    for (const [name, value] of Object.entries(values)) copies[index]?.setAttribute(name, value);
    for (const name of ["class", "style", "aria-hidden"]) copies[index]?.removeAttribute(name);
  });
  for (const [name, value] of Object.entries(placeOf(box)))
    copy.setAttribute(name, String(rounded(value)));
}

function draw(layers: { back: Element; front: Element }, element: Element): void {
  const style = getComputedStyle(element);
  if (element.matches(LEFT_OUT) || style.display === "none" || style.visibility === "hidden")
    return;
  const box = element.getBoundingClientRect();
  if (element instanceof SVGSVGElement) {
    copyDrawing(layers.front, element, box);
    return;
  }
  drawBox(layers.back, box, style);
  drawSign(layers.front, element, box);
  if (element.matches("tr")) drawTag(layers.front, element, box);
  for (const child of element.childNodes) {
    if (child instanceof Text) drawText(layers.front, child, style);
    else if (child instanceof Element) draw(layers, child);
  }
}

function pictureOf(element: Element): string {
  const box = element.getBoundingClientRect();
  const x = box.x - MARGIN;
  const y = box.y - MARGIN - element.scrollTop;
  const width = Math.ceil(Math.max(box.width, element.scrollWidth)) + 2 * MARGIN;
  const height = Math.ceil(Math.max(box.height, element.scrollHeight)) + 2 * MARGIN;
  const picture = add(document.createElement("div"), "svg", {
    width,
    height,
    viewBox: [x, y, width, height].map(rounded).join(" "),
  });
  const paper = element.closest(".card, .dock") ?? document.body;
  add(picture, "rect", { x, y, width, height, fill: getComputedStyle(paper).backgroundColor });
  draw({ back: add(picture, "g", {}), front: add(picture, "g", {}) }, element);
  for (const text of picture.querySelectorAll("text"))
    text.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  return new XMLSerializer().serializeToString(picture);
}

export function savePicture(element: Element, fileName: string): void {
  const link = document.createElement("a");
  link.download = fileName;
  link.href = URL.createObjectURL(new Blob([pictureOf(element)], { type: "image/svg+xml" }));
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}
