import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { findFrontmatter } from "../../src/vault/frontmatter-block.js";
import { parseNote } from "../../src/vault/note.js";
import { setProperties } from "../../src/vault/set-properties.js";

const read = (properties, body = "") => parseNote("folder/name.md", `---\n${properties}\n---\n${body}`);

test.each([
  "tags: [a, b]",
  "tags: a, b",
  "tags: a b",
  "tags: #a #b",
  'tags: "#a, #b"',
  "Tags:\n  - a\n  - '#b'\n  -",
  "tag: a; b; A",
])("%j gives two tags", (properties) => {
  expect(read(properties).tags).toEqual(["a", "b"]);
});

test("inline tags count, but not in code, headings, links or issue numbers", () => {
  const body =
    "# Title\n#one and #二/deep, fixes #42 at x.org/#top [[a #b]] `#span`\n\n    #include\n\n\t- #nested\n```\n#fenced\n```";
  expect(read("tags: [zero, One]", body).tags).toEqual(["zero", "One", "二/deep", "nested"]);
});

test("links are found in every form, and not in code", () => {
  const body =
    "[[a#Heading|text]] ![[b.md]] [[c#^block]] [[#here]] [d](sub/d%20e.md#x) [f](<f g.md>) [w](https://x.org/w.md) `[[no]]`\n\n[h]: ../h.md";
  expect(read('up: [[parent]]\nsee:\n  - [[bare]]\n  - "[[quoted]]"', body).links).toEqual([
    "a",
    "b",
    "c",
    "sub/d e",
    "f g",
    "../h",
    "parent",
    "bare",
    "quoted",
  ]);
});

test("the title is the property, else an opening heading, else the file's name", () => {
  const titles = ["---\nTitle: Set\n---\n# Not this", "\n# Marked `x` #\n", "Underlined\n===\n", "text\n# Late"];
  expect(titles.map((text) => parseNote("a/name.md", text).title)).toEqual(["Set", "Marked `x`", "Underlined", "name"]);
});

test("a date is taken from the first property that holds one, and an ambiguous one is reported", () => {
  expect(read("date: {{date}}\ndate created: [[2024-03-25]]").date).toBe(new Date(2024, 2, 25).getTime());
  expect(read("date: 01/02/2024")).toMatchObject({ date: undefined, problem: expect.stringContaining("01/02/2024") });
});

test.each(["\r\n", "\r"])("lines may end in %j", (lineEnd) => {
  const text = "---\ntitle: T\ntags: [a]\n---\n#b [[c]]\n".replaceAll("\n", lineEnd);
  expect(parseNote("n.md", text)).toMatchObject({ title: "T", tags: ["a", "b"], links: ["c"] });
});

test("any text is a note with a title", () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom("---\n", "\n", "title: ", "tags: ", "date: ", "[[", "]]", "](", "```", "&a ", "*a", "# "),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => parseNote("n.md", pieces.join("")).title !== ""),
  );
});

test("setting a property gives valid YAML, and keeps the other lines", () => {
  const titles = fc.string({ unit: "grapheme", minLength: 1 });
  fc.assert(
    fc.property(titles, (title) => {
      const text = setProperties(
        "---\n# mine\nzip: 0123\ntitle: >\n  old\nlast:   'x'\n---\nBody",
        { title },
        { zip: "1" },
      );
      expect(parse(findFrontmatter(text).source).title).toBe(title);
      expect(text).toMatch(/^---\n# mine\nzip: 0123\ntitle: .*\nlast: {3}'x'\n---\nBody$/s);
    }),
  );
});
