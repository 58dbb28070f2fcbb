import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocument } from "yaml";
import { parseYamlDocument } from "../../src/core/yaml.js";
import { parseFrontmatter } from "../../src/vault/frontmatter.js";
import { setProperties } from "../../src/vault/set-properties.js";

const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");
const note = (source) => `---\ntitle: Kept\n${source}---\nBody\n`;

test("a repeated key is found wherever the parser's own check finds one", () => {
  const key = fc.constantFrom("a", "b", '"a"', "1", "'1'");
  const line = fc.tuple(fc.constantFrom("K: x", "K:\n  L: x\n  M: x", "K: [{L: x, M: x}]"), key, key, key);
  fc.assert(
    fc.property(fc.array(line, { maxLength: 3 }), fc.constantFrom("core", "failsafe"), (picked, schema) => {
      const source = picked.map(([shape, K, L, M]) => shape.replace(/[KLM]/g, (at) => ({ K, L, M })[at])).join("\n");
      const codes = ({ errors }) => errors.map(({ code }) => code);
      expect(codes(parseYamlDocument(source, schema))).toEqual(codes(parseDocument(source, { schema })));
    }),
    { numRuns: 40 },
  );
});

test("a thousand keys or blank lines are read and edited whole", () => {
  const text = note(`${lines(1000, (at) => `k${at}: ${at}`)}list:${"\n".repeat(1000)}  - last\n`);
  const { properties, problem } = parseFrontmatter(text);
  expect([properties.k999, properties.list, problem]).toEqual(["999", ["last"], undefined]);
  expect(setProperties(text, { title: "New" })).toBe(text.replace("Kept", "New"));
});

test.each([
  ["many anchors", lines(101, (at) => `a${at}: &a${at} 1\nb${at}: *a${at}`), /too many aliases/],
  ["many uses of a large anchor", `a: &a ${"x".repeat(50_000)}\ntags: [${"*a, ".repeat(50)}]\n`, /too many aliases/],
  ["a list that contains itself", `tags: &a [${"*a, ".repeat(90)}]\n`, /inside its own anchor/],
])("frontmatter with %s is read line by line", (_, source, problem) => {
  expect(parseFrontmatter(note(source))).toMatchObject({
    properties: { title: "Kept" },
    body: "Body\n",
    problem: expect.stringMatching(problem),
  });
});

test("a few aliases are resolved", () => {
  expect(parseFrontmatter(note("a: &a [x]\ntags: *a\n")).properties.tags).toEqual(["x"]);
});
