import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const pathOf = (file) => join(import.meta.dirname, "..", file);
const read = (file) => readFileSync(pathOf(file), "utf8");
const matchesIn = (text, pattern) => text.match(pattern) ?? [];

test.each(["docs/architecture.md", "CONTRIBUTING.md"])("every path that %s names exists", (page) => {
  const paths = matchesIn(read(page), /(?<![\w./-])(?:src|test|scripts|bench|docs|\.ci)\/[\w./-]*[\w/]/g);
  expect(paths.length).toBeGreaterThan(5);
  expect(paths.filter((path) => !existsSync(pathOf(path)))).toEqual([]);
});

test("the architecture page lists the folders in their import order", () => {
  const [order] = /IMPORT_ORDER = \[.*?\n\];/s.exec(read("scripts/check-imports.js"));
  const [section] = /## Folders.*?\n## /s.exec(read("docs/architecture.md"));
  const firstColumn = matchesIn(section, /^\| `[^|]+/gm).join("");
  expect(matchesIn(firstColumn, /[a-z.-]+/g)).toEqual(matchesIn(order, /(?<=")[a-z.-]+(?=")/g));
});
