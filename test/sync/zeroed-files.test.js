import { expect, test } from "vitest";
import { Machine } from "../support/machines.js";

test("the background passes on no note that was zeroed, wholly or in part, or left with white space", async () => {
  const box = await new Machine({ auto_sync: true }).begin();
  const damaged = { zeroed: "\0".repeat(40), half: `Some text${"\0".repeat(40)}`, spaces: " \n\t\r\n" };
  const wide = Buffer.from("\uFEFFText in UTF-16.\n", "utf16le");
  for (const name of [...Object.keys(damaged), "wide"]) box.write(`notes/${name}.md`, `Some text on ${name}.\n`);
  const remote = box.bare();
  await box.sync("--remote", remote);

  for (const [name, text] of Object.entries(damaged)) box.write(`notes/${name}.md`, text);
  box.write("notes/wide.md", wide);
  await box.hook("session-start", { session_id: "s", cwd: box.home, source: "startup" });
  await box.idle();

  expect(box.git(["show", "--name-only", "--format="], remote).trim()).toBe("notes/wide.md");
  expect((await box.json(["status"])).sync.problem).toContain("3 files (3 in notes/) were emptied");
});
