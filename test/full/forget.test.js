import { expect, test } from "vitest";
import { filesHolding } from "../support/forgetting.js";
import { embeddedSandbox, PETS_PROMPT } from "../support/meaning.js";

import { useRealQmd } from "../support/real-qmd.js";
import { Sandbox } from "../support/sandbox.js";

test("a forgotten note leaves the vectors, and so does its title in another note's passages", async () => {
  const box = await embeddedSandbox();
  const title = "Feed zqxwombat only after sunset";
  box.note("feeding", { title, body: "The zqxwombat sleeps all day." });
  box.note("rota", { title: "Rota of the week", body: `Mind this: ${title}. The plants get water on Mondays.` });
  await box.search("nocturnal animal");
  expect(filesHolding(box, "zqxwombat").join()).toContain("vectors/");

  await box.json(["forget", "feeding", "--yes"]);
  expect(filesHolding(box, "zqxwombat")).toEqual([]);
  expect(await box.recalled(PETS_PROMPT)).toEqual(["notes/pets"]);
  expect((await box.search("watering flowers"))[0]).toBe("notes/rota");
});

test("QMD no longer finds a forgotten note, and drops its text on `qmd cleanup`", async () => {
  const box = new Sandbox({ qmd_collection: "memento" });
  const qmd = useRealQmd(box);
  await box.json(["new", "Feeding", "--stdin"], { input: "The zqxwombat sleeps all day." });
  await qmd("collection", "add", box.vault, "--name", "memento");
  expect(await qmd("search", "zqxwombat", "--json")).toContain("feeding");

  expect(await box.json(["forget", "feeding", "--yes"])).toMatchObject({ problems: [], remains: { qmd: true } });
  expect(await qmd("search", "zqxwombat", "--json")).not.toContain("feeding");
  await qmd("cleanup");
  expect(filesHolding(box, "zqxwombat")).toEqual([]);
});
