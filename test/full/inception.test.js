import { expect, test } from "vitest";
import { PatternSandbox } from "../support/patterns.js";
import { turnSemanticOn } from "../support/semantic.js";

/** They share a subject, and no word. */
const DOGS = {
  dog: { title: "The office dog is allergic to chicken", body: "Feed her only salmon kibble." },
  puppy: { title: "Our puppy cannot eat poultry", body: "Give him fish-based pet food." },
  terrier: { title: "Canine diets must avoid turkey meat", body: "Terriers get rashes from such meals." },
};

test("with semantic search on, notes are clustered by meaning, those not yet embedded too", async () => {
  const box = new PatternSandbox();
  const clustersBy = async (method) => {
    const report = await box.inception("--dry-run");
    expect(report.method).toBe(method);
    return report.clusters.map(({ notes }) => notes.toSorted().join(" ")).sort();
  };
  const caches = "notes/flag-cache.md notes/product-cache.md notes/session-cache.md";
  await turnSemanticOn(box);
  box.add(DOGS);

  expect(await clustersBy("embeddings")).toEqual(["notes/dog.md notes/puppy.md notes/terrier.md", caches]);
  box.configure({ semantic_search: false });
  expect(await clustersBy("tf-idf")).toEqual([caches]);
});
