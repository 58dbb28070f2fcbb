import { expect, test } from "vitest";
import { libraryIn } from "../support/library.js";
import { NotesFolder } from "../support/notes-folder.js";
import { Sandbox } from "../support/sandbox.js";

const CENTS = { title: "Sum cart totals in integer cents", body: "Floats made cart totals drift.", type: "bugfix" };
const PATH = "notes/sum-cart-totals-in-integer-cents.md";
const PROMPT = "Why do we sum cart totals in cents?";

test("a program saves, searches and recalls the same notes as the command line", async () => {
  const box = new Sandbox();
  const cwd = box.repository("shop-api");
  const vault = await (await libraryIn(box)).openVault({ project: cwd });

  expect(await vault.save(CENTS)).toEqual({ path: PATH, title: CENTS.title, created: true });

  expect(box.notes()).toMatchObject([{ source: "library", tags: ["agent"], project: "shop-api", branch: "main" }]);
  expect(box.git(["status", "--porcelain"])).toBe("");
  expect(await vault.search("drift", { type: "bugfix" })).toEqual(
    await box.json(["search", "drift", "--type", "bugfix"], { cwd }),
  );
  expect(await vault.recall(PROMPT)).toMatchObject({
    notes: [{ path: PATH }],
    text: (await box.json(["recall", PROMPT], { cwd })).text,
  });
  expect(await vault.recall("Rename the logo file")).toEqual({ text: "", notes: [] });
});

test("the system prompt holds core/, memory.md and the one project, and nothing while paused", async () => {
  const box = new Sandbox();
  const { openVault } = await libraryIn(box);
  const [shop, none] = [await openVault({ project: "shop-api" }), await openVault()];
  expect(await shop.systemPrompt()).toBe("");
  await shop.save(CENTS);
  box.write("core/identity.md", "I run a shop. <private>diary</private>\n");
  box.write("memory.md", "Deploys are on Tuesdays.\n");

  expect(await shop.systemPrompt()).toMatch(/I run a shop\..*on Tuesdays.*Sum cart totals/s);
  expect(await none.systemPrompt()).toMatch(/^(?!.*(?:cart|diary)).*on Tuesdays/s);
  await box.json(["pause"]);
  expect([await shop.systemPrompt(), (await shop.recall(PROMPT)).text]).toEqual(["", ""]);
});

test("any folder opens, and a mistake is a MementoError", async () => {
  const box = new NotesFolder({ "n.md": "About otters." });
  const { openVault, MementoError } = await libraryIn(box);
  const vault = await openVault({ dir: box.vault });

  expect(await vault.search("otter")).toMatchObject([{ id: "n" }]);
  await expect(vault.save({ title: "No body" })).rejects.toBeInstanceOf(MementoError);
  await expect(vault.search("otter", { limit: 0 })).rejects.toMatchObject({ code: "bad-input" });
  await expect(openVault({ dir: `${box.vault}-gone` })).rejects.toMatchObject({ code: "no-vault" });
  expect(box.contents()).toEqual({ "n.md": "About otters." });
});
