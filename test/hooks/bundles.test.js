import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/sandbox.js";

/** A hook's time is mostly start-up, so a package has to be measured before it is added here. */
const LIGHT_PACKAGES = ["ensure-string", "stemmer"];

const packagesIn = (bundle) =>
  JSON.parse(readFileSync(join(REPOSITORY, ".cache/bundles.json"), "utf8"))[bundle].map((folder) =>
    folder.replace(/^.*node_modules\//, ""),
  );

test.each(readdirSync(join(REPOSITORY, "src/hooks/events")))("the bundle of %s holds no heavy package", (file) => {
  const packages = packagesIn(`hook-${file.replace(".ts", ".cjs")}`);
  expect(packages.filter((name) => !LIGHT_PACKAGES.includes(name))).toEqual([]);
});

test("the parsers lie in bundles that are loaded on demand, also for ls, search and cat", () => {
  expect(packagesIn("read-settings.cjs")).toEqual(expect.arrayContaining(["yaml", "zod"]));
  expect(packagesIn("quick.cjs").filter((name) => !LIGHT_PACKAGES.includes(name))).toEqual([
    "commander",
    "fastest-levenshtein",
  ]);
});
