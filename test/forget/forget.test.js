import { randomUUID } from "node:crypto";
import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filesHolding } from "../support/forgetting.js";
import { filesUnder, MEMENTO, Sandbox, until } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, ROOT_CAUSE, Transcript } from "../support/transcript.js";

// @module-tag slow

/** Its first letter is no other term's, so that an index cannot store it as the tail of its neighbour. */
const WORD = "zqxwombat";
const QUOTE = `The ${WORD} gateway drops every third webhook unless it is signed.`;
const NAME = `sign-webhooks-for-the-${WORD}-gateway`;
const DRAFT = {
  title: `Sign webhooks for the ${WORD} gateway`,
  body: `Unsigned webhooks get lost at ${WORD}. Signing them with the shared key ends that.`,
  tags: [WORD],
  evidence: [QUOTE],
};
const REWORDED = { title: "Deliveries need a signature", body: "One in three is lost otherwise.", evidence: [QUOTE] };
const CART = "notes/sum-cart-totals-in-integer-cents.md";

const secretSession = (options) =>
  new Transcript(options)
    .user(`Why does ${WORD} lose our calls? Also look at the rounding.`)
    .edit("src/hooks.js", "src/sign.js", "src/cart.js")
    .assistant(`${QUOTE} ${ROOT_CAUSE}`);

const forkOf = (transcript) => {
  const fork = new Transcript({ cwd: transcript.cwd, time: transcript.time });
  fork.entries = transcript.entries.map((entry) => ({ ...entry, sessionId: fork.id }));
  fork.parent = transcript.parent;
  return fork;
};

async function captured(drafts = [DRAFT, cartDraft({ related: [NAME] })]) {
  const sandbox = new Sandbox();
  const calls = scriptClaude(sandbox, { notes: drafts });
  const session = secretSession();
  await sandbox.capture(session);
  return { sandbox, session, calls };
}

/** Fills the indexes, the audit log and what recall keeps of a session. */
async function use(sandbox, cwd) {
  const payload = { session_id: randomUUID(), cwd };
  await sandbox.json(["search", WORD]);
  await sandbox.json(["search", "--sessions", WORD]);
  await sandbox.hook("session-start", { ...payload, source: "startup" });
  await sandbox.hook("prompt", { ...payload, prompt: `How do I sign webhooks for the ${WORD} gateway?` });
  await sandbox.idle();
}

const forget = (sandbox, ...args) => sandbox.json(["forget", ...args, "--yes"]);
const snapshotOf = (sandbox) => filesUnder(sandbox.vault).map((path) => [path, sandbox.read(path)]);

describe("no byte is left", () => {
  test("of a note, and redoing its session does not bring it back", { tags: "quick" }, async () => {
    const { sandbox, session } = await captured();
    const text = sandbox.read(`notes/${NAME}.md`);
    sandbox.write(`.trash/notes/${NAME}.md`, text);
    sandbox.write(`notes/${NAME}.conflict-20260101-120000.md`, `Something else about ${WORD}.\n`);
    sandbox.write(
      "notes/mine.md",
      `See [[${NAME}|this]] and [it](${NAME}.md): ${DRAFT.title}.\n\n- [[${NAME}]]\n- Tea\n`,
    );
    sandbox.write("memory.md", `# Memory\n\n- I like tea.\n- ${QUOTE}\n`);
    await use(sandbox, session.cwd);
    for (const place of ["conversations", "ledger.db", "recall.jsonl", "capture.jsonl", "index/", "turns/", "recall/"])
      expect(filesHolding(sandbox, WORD).join("\n")).toContain(place);

    await forget(sandbox, NAME);
    expect(filesHolding(sandbox, WORD)).toEqual([]);
    expect(sandbox.read("notes/mine.md")).toBe("See (forgotten) and (forgotten): (forgotten).\n\n- Tea\n");
    expect(sandbox.read("memory.md")).toBe("# Memory\n\n- I like tea.\n");
    expect(sandbox.git(["log", "-1", "--format=%B"])).toBe("Forget a note");
    expect((await sandbox.json(["why", CART])).evidence[0].turn).toBe(1);
    sandbox.write(`.trash/notes/${NAME}.md`, text);
    expect((await sandbox.run(["restore", NAME])).code).toBe(1);

    const calls = scriptClaude(sandbox, { notes: [DRAFT, REWORDED, { ...DRAFT, evidence: [ROOT_CAUSE] }] });
    for (const again of [session, forkOf(session)]) expect((await sandbox.capture(again, "--redo")).notes).toEqual([]);
    expect(calls().at(-1).prompt).toContain(ROOT_CAUSE);
    expect(calls().at(-1).prompt).not.toContain(WORD);
    expect(filesHolding(sandbox, WORD)).toEqual([]);
    expect(sandbox.lines().filter((line) => line.includes(session.id))).toHaveLength(1);
  });

  test("of a session, whether it is imported, resumed or forked", async () => {
    const sandbox = new Sandbox();
    scriptClaude(sandbox, { notes: [cartDraft()] });
    const other = cartSession({ time: Date.now() - 600_000 });
    await sandbox.capture(other);
    const before = sandbox.read(CART);
    scriptClaude(sandbox, { notes: [DRAFT, cartDraft()] });
    const session = secretSession();
    await sandbox.capture(session);
    const fork = forkOf(session).user("Now rename the ledger table.").assistant("It is renamed.");
    await sandbox.capture(fork);
    expect(sandbox.read(CART)).toContain(session.id);
    await use(sandbox, session.cwd);

    await forget(sandbox, "--session", session.id.slice(0, 8));
    expect(filesHolding(sandbox, WORD)).toEqual([]);
    expect(filesHolding(sandbox, session.id)).toEqual([]);
    expect(sandbox.read(CART)).toBe(before);
    expect(await sandbox.json(["search", "--sessions", "ledger table"])).toMatchObject([{ session_id: fork.id }]);

    rmSync(join(sandbox.state, "ledger.db"));
    session.user(`More on ${WORD}, please.`).edit("a.js", "b.js", "c.js").assistant(QUOTE);
    expect(await sandbox.capture(session, "--redo", "--force")).toMatchObject({ skipped: "forgotten", notes: [] });
    await sandbox.endSession(session);
    await sandbox.capture(fork, "--redo", "--force");
    await sandbox.json(["import", "--yes"]);
    expect(filesHolding(sandbox, WORD)).toEqual([]);
    expect(sandbox.lines().find((line) => line.includes(fork.id))).toContain("rename the ledger table");
  });

  test("of a project, whose later sessions are captured again", async () => {
    const sandbox = new Sandbox();
    const cwd = `/srv/${WORD}`;
    scriptClaude(sandbox, { notes: [DRAFT, cartDraft()] });
    await sandbox.capture(cartSession());
    await sandbox.capture(secretSession({ cwd }));
    sandbox.write("memory.md", `- I like tea.\n- [${WORD}] Deploys are on Mondays.\n`);
    sandbox.write("notes/mine.md", `I work on [[${WORD}]].\n`);
    scriptClaude(sandbox, { code: 1, stdout: "down" });
    await sandbox.endSession(secretSession({ cwd }));
    expect((await sandbox.json(["status"])).queue.pending).toBe(1);
    await use(sandbox, cwd);
    sandbox.store(secretSession({ cwd }));

    await forget(sandbox, "--project", WORD);
    expect(filesHolding(sandbox, WORD)).toEqual([]);
    expect(sandbox.read("memory.md")).toBe("- I like tea.\n");
    expect(sandbox.lines()).toHaveLength(1);
    expect(existsSync(sandbox.resolve(CART))).toBe(true);

    scriptClaude(sandbox, { notes: [DRAFT] });
    await sandbox.json(["import", "--yes"]);
    expect(filesHolding(sandbox, WORD)).toEqual([]);
    expect((await sandbox.capture(secretSession({ cwd, time: Date.now() }))).notes).toHaveLength(1);
  });

  test("of a note saved by hand in a session that has not ended", async () => {
    const sandbox = new Sandbox();
    const session = secretSession();
    sandbox.store(session);
    const input = JSON.stringify({ notes: [{ ...DRAFT, evidence: undefined }] });
    await sandbox.json(["save", "--session", session.id], { input });
    await forget(sandbox, NAME);
    scriptClaude(sandbox, { notes: [REWORDED, cartDraft()] });
    await sandbox.endSession(session);
    expect(sandbox.notes().map(({ path }) => path)).toEqual([CART]);
    expect(filesHolding(sandbox, WORD)).toEqual([]);
  });

  test.each(["note", "session"])("of a %s that a running worker has in hand", async (kind) => {
    const { sandbox, session } = await captured([DRAFT]);
    const script = `async ({ folder, require }) => {
      while (!require("node:fs").existsSync(folder + "/go")) await new Promise((done) => setTimeout(done, 20));
      return ${JSON.stringify({ notes: [{ ...REWORDED, evidence: [QUOTE.slice(0, 40)] }] })};
    }`;
    const calls = scriptClaude(sandbox, new Function(`return ${script}`)());
    const running = sandbox.run(["capture", sandbox.store(session), "--redo"]);
    await until(() => calls().length === 2);
    await forget(sandbox, ...(kind === "note" ? [NAME] : ["--session", session.id]));
    sandbox.write(join(sandbox.root, "go"), "");
    await running;
    expect(sandbox.notes()).toEqual([]);
    expect(filesHolding(sandbox, WORD)).toEqual([]);
    expect((await sandbox.json(["status"])).queue).toEqual({ pending: 0, failed: 0 });
  });

  test("when it is killed midway, and the worker finishes", async () => {
    const { sandbox } = await captured();
    sandbox.write(".git/hooks/pre-commit", `#!/bin/sh\n: > ../../committing\nwhile [ ! -e ../../go ]; do :; done\n`, {
      mode: 0o755,
    });
    const { child, done } = sandbox.start(process.execPath, [MEMENTO, "forget", NAME, "--yes"]);
    await until(() => existsSync(join(sandbox.root, "committing")));
    child.kill("SIGKILL");
    sandbox.write(join(sandbox.root, "go"), "");
    await done;
    await until(() => !existsSync(sandbox.resolve(".git/index.lock")));
    expect(filesHolding(sandbox, WORD)).not.toEqual([]);
    expect((await sandbox.run(["doctor"])).stdout).toContain("A forget is not finished");
    await sandbox.json(["work"]);
    expect(filesHolding(sandbox, WORD)).toEqual([]);
    expect(sandbox.git(["status", "--porcelain"])).toBe("");
  });

  test("in a commit that had to wait, nor in git after the commands that it prints", async () => {
    const { sandbox } = await captured([cartDraft()]);
    sandbox.write(".git/index.lock", "");
    await sandbox.json(["new", DRAFT.title, "--stdin"], { input: DRAFT.body });
    rmSync(sandbox.resolve(".git/index.lock"));
    await forget(sandbox, NAME);
    expect(sandbox.git(["log", "--format=%B"])).not.toContain(WORD);

    const remote = join(sandbox.root, "remote.git");
    sandbox.git(["clone", "--bare", sandbox.vault, remote]);
    sandbox.git(["remote", "add", "origin", remote]);
    sandbox.git(["fetch"]);
    sandbox.git(["remote", "set-head", "origin", "main"]);
    sandbox.git(["tag", "old"]);
    await sandbox.json(["sync", "--remote", remote]);
    const { remains } = await forget(sandbox, "--project", "shop-api");
    const objects = () => sandbox.git(["cat-file", "--batch-all-objects", "--batch"]);
    expect(objects()).toContain(WORD);
    const files = sandbox.git(["ls-files"]);
    sandbox.addTools("sh", "grep", "rm");
    expect(await sandbox.exec("sh", ["-ec", remains.git.purge.join("\n")])).toMatchObject({ code: 0 });
    expect(objects()).not.toContain(WORD);
    expect(sandbox.git(["ls-files"])).toBe(files);
    expect(sandbox.git(["log", "--all", "--format=%s"], remote)).toBe("Start anew");
    await sandbox.json(["sync"]);
    expect(objects()).not.toContain(WORD);
    expect(sandbox.git(["status", "--porcelain"])).toBe("");
  });
});

describe("another machine", () => {
  const pull = (sandbox, from) => sandbox.git(["pull", "--no-rebase", "--no-commit", "-X", "ours", from.vault, "main"]);

  function cloneOf(first) {
    const second = new Sandbox();
    second.git(["clone", first.vault, second.vault], second.home);
    return second;
  }

  test("loses the note that it renamed and edited meanwhile, and its own conversation", async () => {
    const { sandbox: second, session } = await captured();
    const first = cloneOf(second);
    const rewritten = second.read(`notes/${NAME}.md`).replace(/^title: .*/m, `title: About ${WORD}`);
    await second.json(["write", NAME, "--stdin"], { input: rewritten.replace(DRAFT.body, `All new on ${WORD}.`) });
    await second.json(["mv", NAME, `renamed-${WORD}`]);
    await use(second, session.cwd);

    await forget(first, NAME);
    renameSync(first.resolve(".forgotten"), second.resolve(".forgotten"));
    await second.json(["work"]);
    expect(filesHolding(second, WORD)).toEqual([]);
    expect(second.notes().map(({ path }) => path)).toEqual([CART]);
  });

  test("keeps what was written again on purpose, even word for word", async () => {
    const { sandbox: first } = await captured();
    const plain = "Tea is brewed for three minutes in this house.\n";
    first.write("notes/tea.md", plain);
    first.git(["add", "."]);
    first.git(["commit", "-m", "Add"]);
    const second = cloneOf(first);
    await forget(first, NAME);
    await forget(first, "tea");
    await first.json(["new", DRAFT.title, "--stdin"], { input: DRAFT.body });
    first.write("notes/tea.md", plain);
    first.write("notes/mine.md", `See [[tea]]. ${DRAFT.title}!\n`);
    first.git(["add", "."]);
    first.git(["commit", "-m", "Add again"]);
    await forget(first, CART);

    pull(second, first);
    await second.json(["work"]);
    for (const { notes } of [{ notes: first.notes() }, { notes: second.notes() }]) {
      expect(notes.map(({ path }) => path)).toEqual(["notes/mine.md", `notes/${NAME}.md`, "notes/tea.md"]);
      expect(notes[0].text).toBe(`See [[tea]]. ${DRAFT.title}!\n`);
    }
  });
});

test("a pattern and an overturned note become doubtful, and a sibling with the same date stays", async () => {
  const { sandbox } = await captured();
  const sources = `synthesized_from: ["[[${NAME}]]", "[[old]]"]`;
  sandbox.write("notes/pattern.md", `---\ntype: pattern\nsource: inception\n${sources}\n---\nBe careful.\n`);
  sandbox.write("notes/old.md", `---\nsuperseded-by: "[[${NAME}]]"\nsuperseded-on: 2026-01-01\n---\nDo not sign.\n`);
  expect(await forget(sandbox, NAME)).toMatchObject({ notes: [`notes/${NAME}.md`], patterns: ["notes/pattern.md"] });
  const [old, pattern, cart] = sandbox.notes();
  expect(old.doubtful).toEqual(["sources: the note that superseded it was forgotten"]);
  expect(old.text).not.toContain("superseded-");
  expect(pattern.doubtful).toHaveLength(1);
  expect(cart.text).toContain(ROOT_CAUSE);
  expect(filesHolding(sandbox, WORD)).toEqual([]);
});

test("a project that a rule splits off a repository leaves the rest of that repository alone", async () => {
  const sandbox = new Sandbox({ project_rules: [{ path_contains: "/mono/hooks", slug: "hooks" }] });
  const root = sandbox.repository("mono", "https://example.invalid/acme/mono.git");
  scriptClaude(sandbox, { notes: [DRAFT, cartDraft()] });
  await sandbox.capture(secretSession({ cwd: join(root, "hooks") }));
  await forget(sandbox, "--project", "hooks");
  expect(await sandbox.capture(cartSession({ cwd: root }))).toMatchObject({ project: "mono", notes: [CART] });
});

test("memento-vault's lines and patterns are read too", async () => {
  const sandbox = new Sandbox();
  const kept = "- 09:00 `aaaa` /srv/other (main) — 3 exchanges — Tidy up\n";
  sandbox.write(
    "fleeting/2026-03-07.md",
    `# 2026-03-07\n\n${kept}- 10:00 \`bbbb\` /srv/${WORD} (main) — cursor, 1 files\n`,
  );
  sandbox.write(`notes/${WORD}-tip.md`, `---\nproject: /srv/${WORD}\n---\nA tip.\n`);
  sandbox.write("notes/pattern.md", `---\nsynthesized_from:\n  - other\n  - ${WORD}-tip\n---\nBe careful.\n`);
  await forget(sandbox, "--project", WORD);
  expect(filesHolding(sandbox, WORD)).toEqual([]);
  expect(sandbox.lines()).toEqual([kept.trim()]);
  expect(sandbox.notes()[0].synthesized_from).toEqual(["other", "(forgotten)"]);
});

test("nothing changes in a dry run, without a terminal, or on bad input", async () => {
  const { sandbox } = await captured();
  const before = snapshotOf(sandbox);
  const { stdout } = await sandbox.run(["forget", NAME, "--dry-run", "--yes"]);
  expect(stdout).toContain(`notes/${NAME}.md (${DRAFT.title})`);
  const refusals = [
    [[NAME], /Deletes:[\s\S]*no terminal.*--yes/],
    [["--yes"], /Name one thing/],
    [[NAME, "--project", "shop-api", "--yes"], /Name one thing/],
    [["--session", "nobody", "--yes"], /No session has the id/],
    [["--project", "shop-apo", "--yes"], /Did you mean shop-api/],
    [["projects/shop-api", "--yes"], /--project shop-api/],
  ];
  for (const [args, message] of refusals)
    expect(await sandbox.run(["forget", ...args])).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(snapshotOf(sandbox)).toEqual(before);
});

test("a vault that has lost its repository is cleared all the same, and says what it lacks", async () => {
  const { sandbox } = await captured();
  rmSync(sandbox.resolve(".git"), { recursive: true });
  const { code, stderr } = await sandbox.run(["forget", NAME, "--yes"]);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/is in no git repository.*git init/)]);
  expect(filesHolding(sandbox, WORD)).toEqual([]);
});

test("a conflict copy goes too, though its note was renamed since", async () => {
  const { sandbox } = await captured();
  const otherVersion = sandbox.read(`notes/${NAME}.md`).replace("## Evidence", `Ask ${WORD} support.\n\n$&`);
  sandbox.write(`notes/${NAME}.conflict-20260102-100000.md`, otherVersion);
  await sandbox.json(["mv", NAME, "renamed"]);
  await forget(sandbox, "renamed");
  expect(filesHolding(sandbox, WORD)).toEqual([]);
});
