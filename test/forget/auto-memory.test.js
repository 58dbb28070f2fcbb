import { randomUUID } from "node:crypto";
import { utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { filesHolding } from "../support/forgetting.js";
import { Machine, sharing } from "../support/machines.js";
import { cartSession } from "../support/transcript.js";

// @module-tag slow

const WORD = "zqxwombat";
const PORT = ["Staging is behind a proxy", `The ${WORD} proxy owns port 443. Staging listens on 8443.`];
const forget = (box, ...args) => box.json(["forget", ...args, "--yes"]);
const shopOn = (box) => (box.shop ??= box.repository("shop", "https://example.com/acme/shop.git"));
const current = (box) => box.notes().filter((note) => note["imported-from"] && !note["superseded-by"]);

/** Claude Code wrote the files `age` milliseconds ago, and they are imported. */
function remember(box, files, age = 5000) {
  const folder = join(box.claudeFolder, "projects", shopOn(box).replace(/[^A-Za-z0-9]/g, "-"), "memory");
  for (const [name, [title, body, session = randomUUID()]] of Object.entries(files)) {
    const text = `---\ndescription: ${title}\nmetadata: \n  originSessionId: ${session}\n---\n\n${body}\n`;
    utimesSync(box.write(join(folder, name), text), new Date(Date.now() - age), new Date(Date.now() - age));
  }
  return box.json(["import", "--from", "auto-memory"]);
}

test("a memory is forgotten in every version that was imported, and its file is named", async () => {
  const box = new Machine();
  await remember(box, { "port.md": PORT, "other.md": ["Tag before publishing", "The registry wants it."] }, 9000);
  const changed = { "port.md": [PORT[0], `The ${WORD} proxy owns port 443.`] };
  await remember(box, changed);
  const { remains } = await forget(box, current(box).find(({ title }) => title === PORT[0]).path);
  expect(remains.auto_memory.map((path) => basename(path))).toEqual(["port.md"]);
  expect(filesHolding(box, WORD)).toEqual([]);
  expect(await remember(box, changed, 0)).toMatchObject({ notes: 0 });
});

test("what Claude Code remembered in a session goes with it, whether or not it was imported", async () => {
  const box = new Machine({ llm_backend: "offline" });
  const session = cartSession({ cwd: shopOn(box) });
  await box.capture(session);
  await remember(box, { "port.md": [...PORT, session.id] });
  expect(current(box)).toHaveLength(1);
  await forget(box, "--session", session.id);
  await remember(box, { "key.md": ["The key is in the safe", `Ask ${WORD}.`, session.id] }, 0);
  expect(filesHolding(box, WORD)).toEqual([]);
});

test("a forgotten project's memory stays away when its file is written again", async () => {
  const box = new Machine();
  await remember(box, { "port.md": PORT });
  await forget(box, "--project", "shop");
  expect(await remember(box, { "port.md": ["About staging", PORT[1]] }, 0)).toMatchObject({ notes: 0 });
});

test("a memory supersedes its own machine's earlier note, and not another machine's from a file of that name", async () => {
  const [here, there] = await sharing(2);
  const debugging = (title) => ({ "debugging.md": [title, `Remember this: ${title}.`] });
  await remember(here, debugging("Trace the cart"));
  for (const box of [here, there]) await box.sync();
  await remember(there, debugging("Attach on port 9229"));
  for (const box of [there, here]) await box.sync();
  expect(await remember(here, debugging("Trace the cart"))).toMatchObject({ notes: 0 });
  await remember(here, debugging("Log each sum"));
  expect(current(here).map(({ title }) => title)).toEqual(["Attach on port 9229", "Log each sum"]);
});
