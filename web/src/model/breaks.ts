// What the panes need to know about breaks.
export { breakAt, clearStale, toggleInstruction, toggleLine, whyNoBreak } from "../engine/breaks";

export const toggled = <Item>(items: Item[], item: Item): Item[] =>
  items.includes(item) ? items.filter((one) => one !== item) : [...items, item];
