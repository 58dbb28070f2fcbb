import { expect, test } from "vitest";
import { mergeTrees } from "../../src/sync/merge/trees.ts";
import { formatOpenItems, readOpenItems } from "../../src/vault/open-items.ts";

function list(session, hour, texts, branch = "main") {
  const properties = { source: "session", project: "shop", branch, date: new Date(2026, 0, 5, hour) };
  const items = texts.map((text) => ({ text, day: "2026-01-05", session }));
  return { [`notes/open-work-${session}.md`]: formatOpenItems("Left to do", properties, items) };
}

/** A blob's id is its text here. The result holds the items of each merged file, or its text if it was edited. */
async function merge(base, ours, theirs) {
  const treeOf = (files) => new Map(Object.entries(files).map(([path, id]) => [path, { mode: "100644", id }]));
  const repository = {
    context: { vault: "/vault" },
    readBlobs: async (ids) => new Map(ids.map((id) => [id, Buffer.from(id)])),
    writeBlob: async (bytes) => String(bytes),
  };
  const { tree } = await mergeTrees(repository, { base: treeOf(base), ours: treeOf(ours), theirs: treeOf(theirs) });
  return [...tree.values()].map(({ id }) => readOpenItems(id)?.map(({ text }) => text) ?? id).sort();
}

const base = list("first", 9, ["Test refunds", "Fix login"]);
const longer = list("b", 11, ["Test refunds", "Fix login", "Update docs"]);

test.each([
  ["finished one item", list("a", 10, ["Fix login"]), [["Fix login", "Update docs"]]],
  ["finished all", {}, [["Update docs"]]],
  ["added its own", list("a", 10, ["Fix login", "Add VAT"]), [["Fix login", "Update docs", "Add VAT"]]],
  ["changed its list in place", list("first", 10, ["Fix login"]), [["Fix login", "Update docs"]]],
  [
    "worked on another branch",
    { ...base, ...list("a", 10, ["Add VAT"], "vat") },
    [["Add VAT"], ["Test refunds", "Fix login", "Update docs"]],
  ],
])("a branch has one list after a merge with a machine that %s", async (_, other, merged) => {
  expect(await merge(base, other, longer)).toEqual(merged);
  expect(await merge(base, longer, other)).toEqual(merged);
});

test("a list that the person edited survives the merge", async () => {
  const [[path, text]] = Object.entries(base);
  const merged = await merge(base, { [path]: `${text}- Call the bank\n` }, longer);
  expect(merged.join()).toMatch(/Call the bank/);
});
