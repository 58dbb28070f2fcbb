import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { Transcript } from "../support/transcript.js";

// @module-tag slow

const latin1 = (text) => Buffer.from(text, "latin1");

test("a daily log in Latin-1 keeps its text, and takes a session's line that Latin-1 cannot hold", async () => {
  const box = new Sandbox();
  await box.install();
  box.write("fleeting/2026-03-01.md", latin1("# 2026-03-01\n\nDéjeuner.\n"));
  const session = new Transcript({ time: Date.UTC(2026, 2, 1, 9) }).user("日本語");

  await box.endSession(session);
  await box.endSession(session.user("Second"));

  expect(box.read("fleeting/2026-03-01.md")).toMatch(
    /^# 2026-03-01\n\nDéjeuner.\n\n## Sessions\n\n- .* 2 exchanges — 日本語\n$/,
  );
});

test("forget clears a note in Latin-1 in its own bytes, and a damaged note as UTF-8", async () => {
  const box = new Sandbox();
  const text = "Café.\n\n- [[gone]]\n\nEnd.\n";
  box.write("notes/gone.md", "# Gone\n\nThe harbour gate opens at dawn.\n");
  box.write("notes/latin.md", latin1(text));
  box.write("notes/damaged.md", Buffer.from(`\ufeff${text}!`, "utf16le").subarray(0, -1));

  await box.json(["forget", "gone", "--yes"]);

  expect(readFileSync(box.resolve("notes/latin.md"), "latin1")).toMatch(/^Café\.\n(?!.*gone).*End\.\n$/s);
  expect(box.read("notes/damaged.md")).toMatch(/^Café\.\n(?!.*gone).*End\.\n/s);
});
