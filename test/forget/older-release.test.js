import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sharing } from "../support/machines.js";
import { filesUnder } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

const PAGE = "projects/shop.md";

test("a forget by 0.2.0, which leaves a session's summary on its page, leaves no term in this index", async () => {
  let session;
  const [older, newer] = await sharing(2, async (first) => {
    session = cartSession({ cwd: first.repository("shop", "https://example.com/acme/shop.git") });
    scriptClaude(first, { notes: [cartDraft()], summary: "Mended the zebra total." });
    await first.capture(session);
  });
  const cache = join(newer.home, ".cache/memento");
  const holders = () => filesUnder(cache).filter((path) => readFileSync(join(cache, path)).includes("zebra"));
  await newer.json(["reindex"]);
  expect(holders()).not.toEqual([]);

  // 0.2.0 takes out only the lines that name the session or link to its notes.
  const page = older
    .read(PAGE)
    .split("\n")
    .filter((line) => !line.includes(session.id) && !/^- \[\[(?!fleeting)/.test(line));
  await older.json(["forget", "--session", session.id, "--yes"]);
  older.write(PAGE, page.join("\n"));
  expect(older.read(PAGE)).toContain("zebra");
  older.git(["commit", "--all", "--amend", "--no-edit"]);
  older.git(["push", "origin", "HEAD"]);

  await newer.sync();
  expect([newer.pathsHolding("zebra"), holders()]).toEqual([[], []]);
});
