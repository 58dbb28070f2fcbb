import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { REFERENCE_PATH, settingsReference } from "../../scripts/settings-reference.js";
import * as settings from "../../src/config/settings.js";

test("docs/settings.md is what `npm run docs` generates", () => {
  expect(readFileSync(REFERENCE_PATH, "utf8")).toBe(settingsReference(settings));
});
