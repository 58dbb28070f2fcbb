import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, Transcript } from "../support/transcript.js";

// @module-tag slow

const DAY = 86_400_000;

test("only the person confirms or overturns their own rule", { tags: "quick" }, async () => {
  const box = new Sandbox();
  const cwd = box.repository("shop-api");
  let days = 10;
  const session = (text = "Look at the release job.") =>
    new Transcript({ cwd, time: Date.now() - days-- * DAY }).user(text);
  const distil = (transcript, draft) => {
    scriptClaude(box, { notes: [{ type: "decision", certainty: 3, ...draft }] });
    return box.capture(transcript, "--force");
  };
  const said = "Only CI publishes the release images.";
  const rule = { title: "Publish release images from CI only", body: "Laptops hold no signing key.", evidence: [said] };
  const {
    notes: [path],
  } = await distil(session(said), rule);
  const stored = () => box.notes().find((note) => note.path === path);
  expect(stored()["stated-by"]).toBe("user");

  const line = "Laptops may push signed images since runner 4.";
  const against = {
    title: "Laptops may push signed images",
    body: "The runner allows it.",
    evidence: [line],
    supersedes: path,
  };
  const output = () => session().bash("npm test", `3 passed\n${line}`);
  expect((await distil(output(), against)).dropped).toEqual({ "not the user's words": 1 });
  expect(await distil(session().assistant(said), { ...rule, confirms: path })).toMatchObject({
    notes: [],
    confirmed: [],
  });

  const {
    notes: [finding],
  } = await distil(output(), { ...against, type: "discovery", certainty: 5 });
  expect(box.notes().find((note) => note.path === finding).certainty).toBe(3);
  expect(stored()).toMatchObject({ certainty: 3, "conflicts-with": ["[[laptops-may-push-signed-images]]"] });
  expect(stored()["superseded-by"]).toBeUndefined();
  expect((await box.json(["recall", "publish release images from CI"], { cwd })).text).toContain(rule.title);

  const proposal = "Shall maintainers release from their own machines?";
  const change = {
    title: "Maintainers release from their own machines",
    body: "The user agreed.",
    evidence: [proposal],
    supersedes: path,
  };
  const {
    notes: [successor],
  } = await distil(session().assistant(proposal).user("Yes, do that."), change);
  expect(stored()["superseded-by"]).toBe("[[maintainers-release-from-their-own-machines]]");
  expect(box.read(successor)).toContain("> Yes, do that.");
});

test("a note may name what only the repository holds, and nothing that neither it nor the session does", async () => {
  const box = new Sandbox();
  const cwd = box.repository("shop-api");
  mkdirSync(join(cwd, "ops"));
  writeFileSync(join(cwd, "ops/seed.sh"), 'case "$1" in\n--fresh) curl https://seeds.example.com/v2/all ;;\nesac\n');
  writeFileSync(join(cwd, "package.json"), '{"scripts": {"reprice": "node reprice.js"}}');
  const bodies = {
    Seeding: "Run `./ops/seed.sh --fresh`, which reads https://seeds.example.com/v2.",
    Repricing: "Run `npm run reprice` afterwards.",
    Wiping: "Run `./ops/seed.sh --wipe`.",
    Deploying: "Run `npm run deploy`.",
    History: "It broke in 9e107d9d.",
  };
  scriptClaude(box, { notes: Object.entries(bodies).map(([title, body]) => cartDraft({ title, body })) });
  expect(await box.capture(cartSession({ cwd }))).toMatchObject({
    notes: ["notes/seeding.md", "notes/repricing.md"],
    dropped: { "invented detail": 3 },
  });
});
