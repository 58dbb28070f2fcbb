import { existsSync, readdirSync, readFileSync } from "node:fs";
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

test("every link in the manual leads to a file, and to a heading that it has", () => {
  const prose = (page) => read(page).replace(/^```[\s\S]*?^```/gm, "");
  const anchorsOf = (page) =>
    matchesIn(prose(page), /(?<=^#+ ).+/gm).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const manual = readdirSync(pathOf("docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
  const links = ["README.md", "CONTRIBUTING.md", ...manual].flatMap((page) =>
    matchesIn(prose(page), /(?<=\]\()(?!https:)[^)]+/g).map((link) => ({ page, link })),
  );
  const broken = links.filter(({ page, link }) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(page, "..", file) : page;
    return !existsSync(pathOf(target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(100);
  expect(broken).toEqual([]);
});
