import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { turnSemanticOn } from "../support/semantic.js";

test("semantic on and off change the setting", async () => {
  const box = new Sandbox();
  expect(await turnSemanticOn(box)).toMatchObject({ enabled: true, reranker: "cross-encoder/ms-marco-MiniLM-L6-v2" });
  expect(box.read(box.settingsFile)).toContain("semantic_search: true");
  expect(await box.json(["semantic", "off"])).toEqual({ enabled: false });
  expect(box.read(box.settingsFile)).toContain("semantic_search: false");
});
