import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartSession, Transcript } from "../support/transcript.js";

// @module-tag slow

test("50 sessions that end at once leave 50 lines and notes and a clean tree, a model call at a time", async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, async ({ require, folder, prompt }) => {
    const fs = require("node:fs");
    // Fails the call if another is under way.
    fs.mkdirSync(`${folder}/calling`);
    while (!fs.existsSync(`${folder}/all-ended`)) await new Promise((resolve) => setTimeout(resolve, 20));
    fs.rmdirSync(`${folder}/calling`);
    const [quote, number] = /Finding number (\d+) holds/.exec(prompt);
    return { notes: [{ title: `Finding ${number}`, body: `It is ${number}.`, evidence: [quote] }] };
  });
  await box.install();
  await box.endSession(new Transcript().user("An earlier session"));
  const [earlier] = box.lines();
  const payloads = Array.from({ length: 50 }, (_, number) =>
    box.payloadFor(cartSession({ cwd: `/srv/project-${number % 4}` }).assistant(`Finding number ${number} holds.`)),
  );

  const results = await Promise.all(payloads.map((payload) => box.hook("session-end", payload)));
  box.write(`${box.root}/all-ended`, "");
  await box.idle();

  expect(results.filter(({ code, stdout, stderr }) => code !== 0 || stdout || stderr)).toEqual([]);
  expect(box.lines()).toHaveLength(51);
  expect(box.lines()).toContain(earlier);
  expect(
    box
      .notes()
      .map((note) => note.session_id)
      .sort(),
  ).toEqual(payloads.map((payload) => payload.session_id).sort());
  expect([calls().length, new Set(calls().map(({ parent }) => parent)).size]).toEqual([50, 1]);
  expect(box.git(["status", "--porcelain"])).toBe("");
}, 300_000);
