import { expect, test } from "vitest";
import { parseYamlDocument, yamlValue } from "../../src/core/yaml.js";

const read = (source) => yamlValue(parseYamlDocument(source));
const aliasBomb = Array.from(
  { length: 12 },
  (_, level) => `l${level}: &l${level} [${level ? Array(9).fill(`*l${level - 1}`) : "x"}]`,
).join("\n");

test.each([
  ["brackets", `a: ${"[".repeat(50_000)}`, /nests deeper/],
  ["dashes", "- ".repeat(50_000), /nests deeper/],
  ["indentation", Array.from({ length: 200 }, (_, depth) => `${" ".repeat(depth)}a:`).join("\n"), /nests deeper/],
  ["aliases", aliasBomb, /alias/i],
  ["size", `a: ${"x".repeat(300_000)}`, /over the limit of 256 KB/],
])("refuses too much: %s", (_what, source, message) => {
  expect(() => read(source)).toThrow(message);
});

test("a long, shallow document is no trouble", () => {
  expect(read(`rules:\n${"  - a: [1, {b: 2}]\n    c: d\n".repeat(500)}`).rules).toHaveLength(500);
});
