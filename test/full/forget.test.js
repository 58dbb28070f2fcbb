import { expect, test } from "vitest";
import { filesHolding } from "../support/forgetting.js";
import { embeddedSandbox, PETS_PROMPT } from "../support/meaning.js";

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
