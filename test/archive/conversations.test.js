import { randomUUID } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { GITHUB_TOKEN, SECRET_TRACE } from "../support/secrets.js";
import { cartDraft, cartSession, Transcript } from "../support/transcript.js";

// @module-tag slow

const daysAgo = (days) => Date.now() - days * 86_400_000;
const archiveFiles = (box) =>
  filesUnder(join(box.state, "conversations")).map((path) => join(box.state, "conversations", path));
const search = (box, ...args) => box.json(["search", "--sessions", ...args]);

const chat = (options) =>
  new Transcript(options)
    .user("Which port does the dev server use?")
    .assistant("It listens on 3100.")
    .user("Why do customers get charged twice?")
    .assistant("The provider retries webhooks, and our handler is not idempotent.")
    .user("How long do tokens last?")
    .assistant("One hour.");

test("why shows the quote in its dialogue, the session, how to resume it and the chain, after the transcript is gone", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  box.write("notes/use-decimals.md", "---\ntitle: Use decimals\ndate: 2026-01-01\n---\nOld.");
  box.write(
    "notes/round-once.md",
    '---\ntitle: Round once\ndate: 2026-02-01\nsupersedes: "[[use-decimals]]"\n---\nNewer.',
  );
  const quote = "Totals of <Cart> drift because [[floats]] are summed.";
  scriptClaude(box, { notes: [cartDraft({ evidence: [quote], supersedes: "round-once" })] });
  const session = cartSession({ cwd: "/srv/my shop" })
    .user("And why?")
    .assistant(`I looked again. ${quote}`)
    .user("Good, ship it.");
  await box.capture(session);
  rmSync(box.claudeFolder, { recursive: true });

  const found = await box.json(["why", "Sum cart totals in integer cents"]);

  expect(found).toMatchObject({
    session_id: session.id,
    archived: true,
    resume: `cd '/srv/my shop' && claude --resume ${session.id}`,
    evidence: [
      { quote, turn: 2 },
      { quote: "Good, ship it.", turn: 3 },
    ],
  });
  expect(found.evidence[0].dialogue.slice(1)).toMatchObject([
    { speaker: "user", text: "And why?", cited: false },
    { speaker: "assistant", text: `I looked again. ${quote}`, cited: true },
    { speaker: "user", text: "Good, ship it.", cited: false },
  ]);
  expect(found.supersedes.map(({ title }) => title)).toEqual(["Round once", "Use decimals"]);
  expect((await box.run(["why", "sum-cart-totals-in-integer-cents"])).stdout).toContain(
    `▶ assistant  I looked again. »${quote}«`,
  );
  const oldest = await box.json(["why", "use-decimals"]);
  expect([oldest.resume, oldest.superseded_by.map(({ title }) => title)]).toEqual([
    null,
    ["Round once", cartDraft().title],
  ]);
});

test("search finds a session that left no note, cites it, and widens to its neighbours", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  const session = chat({ time: daysAgo(3) });
  await box.endSession(session);
  await box.capture(new Transcript({ cwd: "/srv/blog" }).user("Add a webhook for new posts").assistant("Added."));

  const [first, ...others] = await search(box, "retried webhook idempotent");

  expect(box.notes()).toEqual([]);
  expect(first).toMatchObject({
    session_id: session.id,
    project: "shop-api",
    date: session.entries[2].timestamp.slice(0, 19),
    turn: 2,
    summary: "Why do customers get charged twice? → The provider retries webhooks, and our handler is not idempotent.",
    excerpt: expect.stringMatching(/^assistant: The provider/),
    turns: [{ text: expect.stringContaining("3100") }, { turn: 2 }, { text: expect.stringContaining("One hour") }],
  });
  expect(others).toMatchObject([{ project: "blog" }]);
  expect(await search(box, "webhook", "--project", "shop-api", "--context", "0")).toMatchObject([
    { turns: [{ turn: 2 }] },
  ]);
  expect(await search(box, "webhook", "--since", "1d")).toMatchObject([{ project: "blog" }]);
  expect(await search(box, '" OR NEAR( zebra*')).toEqual([]);
  box.configure({ exclude: ["/srv/shop-api"] });
  expect(await search(box, "webhook")).toMatchObject([{ project: "blog" }]);
  expect((await box.run(["search", "--sessions", "x", "--tag", "a"])).stderr).toMatch(/Sessions have no tag/);
});

test("a resume extends the archive, a fork is listed once, and a rewind is not kept", async () => {
  const box = new Sandbox();
  const session = chat();
  await box.capture(session);
  await search(box, "webhooks");
  const fork = session.parent;
  session.user("Try zebras");
  session.parent = fork;
  await box.capture(session.user("Try giraffes"));
  session.id = randomUUID();
  for (const entry of session.entries) entry.sessionId = session.id;
  await box.capture(session);

  expect(await search(box, "zebras giraffes webhooks")).toMatchObject([{ turn: 4 }, { turn: 2 }]);
});

test("the archive is versioned, compressed, redacted and outside the vault", async () => {
  const box = new Sandbox();
  await box.capture(chat().user(`Use ${GITHUB_TOKEN} <private>my salary</private>`));
  const [file] = archiveFiles(box);
  const text = gunzipSync(readFileSync(file)).toString();

  expect(JSON.parse(text.split("\n")[0])).toMatchObject({ format: 1, project: "shop-api" });
  expect(text).toContain("Use [REDACTED]");
  expect(text).not.toMatch(new RegExp(`${SECRET_TRACE.source}|salary`));
  expect(box.git(["status", "--porcelain", "--ignored"])).toBe("");
});

test("retention deletes old sessions and their words, and the switch keeps new ones out", async () => {
  const box = new Sandbox();
  await box.capture(new Transcript({ time: daysAgo(50) }).user("About the zebra"));
  await box.capture(chat({ time: daysAgo(5) }));
  expect(await search(box, "zebra")).toHaveLength(1);

  box.configure({ conversation_retention_days: 30, conversation_archive: false });
  await box.endSession(new Transcript().user("Another zebra"));

  const cache = join(box.home, ".cache/memento/turns");
  expect(filesUnder(cache).filter((path) => readFileSync(join(cache, path)).includes("ebra"))).toEqual([]);
  expect([archiveFiles(box).length, await search(box, "zebra")]).toEqual([1, []]);
});

test("a damaged index is rebuilt, and a damaged or newer archive hides no other", async () => {
  const box = new Sandbox();
  for (let count = 0; count < 4; count++) await box.capture(chat());
  expect(await search(box, "webhooks")).toHaveLength(4);
  const [cutShort, rubbish, newer] = archiveFiles(box);
  box.write(cutShort, readFileSync(cutShort).subarray(0, 30));
  box.write(rubbish, "rubbish");
  box.write(newer, gzipSync('{"format":99}\n'));
  const cache = join(box.home, ".cache/memento/turns");
  for (const path of filesUnder(cache)) box.write(join(cache, path), "rubbish ".repeat(1000));

  expect(await search(box, "webhooks")).toHaveLength(1);
});
