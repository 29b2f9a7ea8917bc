// Links come through Markdown whole. cmark-gfm is what GitHub renders issues with.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { markdownOf } from "../../web/src/share/markdown";
import { linkFor, viewOfLink } from "../../web/src/state/link";
import { viewFrom } from "../../web/src/state/view";
import { hashOf } from "../browser/host.mjs";

const SITE = "https://example.org/opsplit/";
// Long and unlike enough for their links to end in all manner of characters.
const SOURCES = Array.from(
  { length: 200 },
  (_, nth) =>
    `def f(x):\n    return "${(nth * 7919).toString(36).repeat(nth % 30)}", ${nth ** 3}\n`,
);

/** The links that a reader can click, in reports that end with these. */
function clickable(hashes) {
  const reports = hashes.map((hash) => markdownOf([{ text: "a_b" }, SITE + hash], 65_536));
  const html = execFileSync("cmark-gfm", ["-e", "autolink"], { input: reports.join("\n\n") });
  return [...String(html).matchAll(/href="[^#]*(.*?)"/g)].map(([, hash]) => hash);
}

const sourcesOf = (hashes) =>
  Promise.all(hashes.map(async (hash) => (await viewOfLink(hash)).input.text));

test("no link ends in a character that is left out of it", async () => {
  const hashes = await Promise.all(SOURCES.map((source) => linkFor(viewFrom({ source }))));
  expect(hashes.filter((hash) => !/[a-z\d]$/i.test(hash))).toEqual([]);
  expect(clickable(hashes)).toEqual(hashes);
  expect(await sourcesOf(hashes)).toEqual(SOURCES);
});

test("a link of 1.1.0 that lost its end in that way opens", async () => {
  const made = { opsplit: "1.1.0", pythons: ["3.13.2"] };
  const hashes = SOURCES.map((source) => hashOf({ source, python: ["3.13"], made }));
  const clicked = clickable(hashes);
  expect(clicked.filter((hash, nth) => hash !== hashes[nth]).length).toBeGreaterThan(0);
  expect(await sourcesOf(clicked)).toEqual(SOURCES);
});

test("one that lost more is still refused", async () => {
  const hash = await linkFor(viewFrom({ source: SOURCES.join("") }));
  for (const lost of [6, 7, 8, 9, 40])
    await expect(viewOfLink(hash.slice(0, -lost))).rejects.toThrow("cut short");
});
