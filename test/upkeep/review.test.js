import { describe, expect, test } from "vitest";
import { MEMENTO, Sandbox, until } from "../support/sandbox.js";

// @module-tag slow

const note = (title, properties = "", body = `${title}.`) =>
  `---\ntitle: ${title}\ndate: 2026-01-01T10:00:00\n${properties}\n---\n\n${body}\n`;

async function vaultOf(files, settings) {
  const box = new Sandbox(settings);
  await box.install();
  for (const [name, text] of Object.entries(files)) box.write(`notes/${name}.md`, text);
  box.git(["add", "--all"]);
  box.git(["commit", "-m", "Notes"]);
  return box;
}

const COPY = "indent.conflict-20260102-100000";
const MIXED = {
  fresh: note("Deploy on Tuesdays", "source: session"),
  passed: note("Tag each release", "source: session\nreviewed: 2026-01-02"),
  mine: note("Water the plants", "source: manual"),
  stale: note("Call total for the cart sum", 'doubtful: ["code: `total()` is no longer in src/cart.js"]'),
  rest: note("Orders speak REST", 'conflicts-with: ["[[grpc]]"]'),
  grpc: note("Orders speak gRPC", 'conflicts-with: ["[[rest]]"]'),
  indent: note("Indent", "", "With tabs."),
  [COPY]: note("Indent", "", "With spaces."),
};
const waiting = async (box) => (await box.json(["review"])).map(({ id, concerns }) => `${id.slice(6)}: ${concerns}`);

const AS_TERMINAL =
  "data:text/javascript,Object.assign(process.stdin,{isTTY:true,setRawMode(){}});Object.assign(process.stderr,{isTTY:true,columns:100})";

/** Runs `review` as if on a terminal, and presses each key once its question shows. */
async function walk(box, steps, env) {
  const { child, done } = box.start("node", ["--import", AS_TERMINAL, MEMENTO, "review"], { input: null, env });
  let shown = "";
  child.stderr.on("data", (chunk) => {
    shown += chunk;
  });
  for (const [question, key] of steps) {
    await until(() => question.test(shown), `${question}`);
    shown = "";
    child.stdin.write(key);
  }
  child.stdin.end();
  return done;
}

describe("review", () => {
  test("without a terminal lists what waits, most urgent first, and changes nothing", { tags: "quick" }, async () => {
    const box = await vaultOf(MIXED);
    expect(await waiting(box)).toEqual([
      "indent: versions",
      "grpc: conflicting",
      "rest: conflicting",
      "stale: doubtful",
      "fresh: new",
    ]);
    const { stdout, code } = await box.run(["review"]);
    expect([code, stdout]).toEqual([0, expect.stringContaining("doubtful: `total()` is no longer in src/cart.js")]);
    expect(box.git(["status", "--porcelain"])).toBe("");
  });

  test("leaves out imported notes that are only new, unless they are asked for or held", async () => {
    const imported = Array.from({ length: 20 }, (_, at) => [
      `past-${at}`,
      note(`Past ${at}`, `source: ${at ? "import" : "offline"}`),
    ]);
    const box = await vaultOf({
      ...Object.fromEntries(imported),
      shaky: note("Shaky", 'source: import\ndoubtful: ["code: `total()` is gone"]'),
      today: note("Today", "source: session"),
    });
    const listed = async (...args) => (await box.run(["review", ...args])).stdout;
    expect(await listed()).toMatch(
      /^Doubtful: 1 note\n.*Shaky\n.*\nNew: 1 note\n.*Today\n20 notes from past sessions .*--all\n$/,
    );
    const all = await waiting(box);
    expect([all.length, ...all.slice(0, 2)]).toEqual([22, "shaky: doubtful,new", "today: new"]);
    expect(await listed("--all")).toContain("New: 21 notes");
    expect(await listed("past-3")).toContain("Past 3");
    expect((await walk(box, [[/1 of 2.*quit/s, "q"]])).stdout).toMatch(/^2 left to review\.\n20 notes/);
    box.configure({ hold_for_review: true });
    expect(await listed()).toContain("New: 21 notes");
  });

  test("on a terminal takes each answer: the other version, archive, edit then keep, forget", {
    tags: "quick",
  }, async () => {
    const box = await vaultOf(MIXED);
    const editor = box.write(`${box.bin}/edit`, `#!/bin/sh\necho "Now called sum." >> "$1"\n`, { mode: 0o755 });
    const { stdout, stderr } = await walk(
      box,
      [
        [/With spaces.*1 of 5.*quit/s, "o"],
        [/conflicts with.*Orders speak REST.*2 of 5.*quit/s, "a"],
        [/no longer in.*4 of 5.*quit/s, "e"],
        [/Now called sum.*4 of 5.*quit/s, "k"],
        [/5 of 5.*quit/s, "f"],
        [/Yes.*No/s, "y"],
      ],
      { EDITOR: `"${editor}"` },
    );
    expect(stdout, stderr).toContain("2 kept, 1 archived, 1 forgotten, 0 left to review.");
    expect(box.read("notes/indent.md")).toBe(MIXED[COPY]);
    expect(box.read(".trash/notes/indent.md")).toBe(MIXED.indent);
    expect(box.read("archive/grpc.md")).toContain("Orders speak gRPC");
    expect(box.read("notes/rest.md")).not.toContain("conflicts-with");
    expect(box.read("notes/stale.md")).toMatch(/^reviewed: .*Now called sum/ms);
    expect(box.notes().map(({ path }) => path)).not.toContain("notes/fresh.md");
    expect(box.git(["status", "--porcelain"])).toBe("");
  });

  test("keeps one note or all new ones by flag, and never passes a doubt unseen", async () => {
    const box = await vaultOf({ ...MIXED, both: note("Old and new", "source: session\ndoubtful: true") });
    expect(await box.json(["review", "--keep-new"])).toEqual({ kept: ["notes/fresh.md"] });
    await box.json(["review", "notes/indent", "--keep"]);
    await box.json(["review", "grpc", "--keep"]);
    expect(box.read("notes/indent.md")).toBe(MIXED.indent);
    expect(await waiting(box)).toEqual(["rest: conflicting", "both: doubtful,new", "stale: doubtful"]);
    expect(await box.run(["review", "--keep"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("No note is named"),
    });
  });
});

test("archiving a note brings back the one that it superseded, as doubtful", async () => {
  const box = await vaultOf({
    first: note("Orders speak SOAP"),
    older: note("Orders speak REST", 'supersedes: "[[first]]"\nsuperseded-by: "[[wrong]]"\nsuperseded-on: 2026-01-02'),
    wrong: note("Orders speak gRPC", 'source: session\nsupersedes: "[[older]]"'),
  });
  const { stderr } = await walk(box, [[/It supersedes.*Orders speak REST.*quit/s, "a"]]);
  expect(stderr).toContain("notes/older.md is no longer superseded");
  const { notes, text } = await box.json(["recall", "which protocol do orders speak, REST?"]);
  expect([notes.map(({ id }) => id), text]).toEqual([["notes/older"], expect.stringContaining("archived in review")]);
  expect(await waiting(box)).toEqual(["older: doubtful"]);
  expect(box.read("notes/older.md")).not.toMatch(/^superseded-/m);
  expect(box.git(["status", "--porcelain"])).toBe("");
});

describe("a superseded note", () => {
  const ASKED = "which protocol do orders speak, REST?";
  const recalled = async (box) => (await box.json(["recall", ASKED])).notes.map(({ id }) => id);
  const PAIR = {
    older: note("Orders speak REST", 'superseded-by: "[[newer]]"\nsuperseded-on: 2026-01-02'),
    newer: note("Use gRPC between services", 'supersedes: "[[older]]"'),
    draft: note("Water the plants", 'superseded-by: "[[not written yet]]"'),
  };

  test("gives way on its own word alone, and comes back when the other is archived", async () => {
    const box = await vaultOf({
      older: note("Orders speak REST", "superseded-by: newer"),
      newer: note("Use gRPC between services"),
    });
    expect(await recalled(box)).toEqual(["notes/newer"]);
    expect((await box.json(["why", "newer"])).supersedes).toMatchObject([{ path: "notes/older.md" }]);
    await box.json(["review", "newer", "--archive"]);
    expect([await recalled(box), await waiting(box)]).toEqual([["notes/older"], ["older: doubtful"]]);
  });

  test("is doubtful while its successor lies in the trash", async () => {
    const box = await vaultOf(PAIR);
    expect((await box.run(["trash", "newer"])).stderr).toContain("notes/older.md is no longer superseded");
    expect([await recalled(box), await waiting(box)]).toEqual([["notes/older"], ["older: doubtful"]]);
    expect(box.read("notes/older.md")).not.toMatch(/^superseded-/m);

    await box.json(["restore", "newer"]);
    expect(await recalled(box)).toEqual(["notes/newer"]);
    expect(box.read("notes/older.md")).toContain('superseded-by: "[[newer]]"');
    expect(box.read("notes/older.md")).not.toContain("doubtful");
    expect([box.read("notes/draft.md"), box.git(["status", "--porcelain"])]).toEqual([PAIR.draft, ""]);
  });

  test("passes to the next in line when the note between them is trashed", async () => {
    const box = await vaultOf({ ...PAIR, newest: note("Use GraphQL between services", 'supersedes: "[[newer]]"') });
    await box.json(["trash", "newer"]);
    expect([await recalled(box), await waiting(box)]).toEqual([["notes/newest"], []]);
  });

  test("is found by the worker when its successor was deleted, but not when that was renamed", async () => {
    const box = await vaultOf(PAIR);
    box.git(["mv", "notes/newer.md", "notes/renamed.md"]);
    await box.json(["work"]);
    expect(box.read("notes/older.md")).toBe(PAIR.older);
    box.git(["rm", "--force", "notes/renamed.md"]);
    await box.json(["work"]);
    expect(box.read("notes/older.md")).toContain("the note that superseded it is gone");
  });
});

test("Enter skips a note, and does not say that it was kept", async () => {
  const box = await vaultOf({ a: MIXED.fresh, b: MIXED.fresh });
  const { stdout } = await walk(box, [
    [/1 of 2.*quit/s, "\r"],
    [/2 of 2.*quit/s, "k"],
  ]);
  expect(stdout).toContain("1 skipped, 1 kept, 1 left");
});

test("a note whose date is ambiguous can be kept", async () => {
  const box = await vaultOf({ odd: "---\ndate: 01/02/2026\ndoubtful: true\n---\nText.\n" });
  await box.json(["review", "odd", "--keep"]);
  expect(await waiting(box)).toEqual([]);
});

test("hundreds of notes are kept in one commit", async () => {
  const names = Array.from({ length: 205 }, (_, at) => `n${at}`);
  const box = await vaultOf(Object.fromEntries(names.map((name) => [name, note(name, "source: session")])));
  await box.json(["review", "--keep-new"]);
  expect(box.git(["log", "-1", "--format=%B"])).toBe("Keep 205 new notes");
  expect(box.git(["status", "--porcelain"])).toBe("");
});

describe("recall", () => {
  test("with hold_for_review leaves an automatic note out, everywhere, until it is kept", async () => {
    const held = note(
      "Deploy the billing service on Tuesdays",
      "source: session\nproject: shop\nfiles: [src/billing.js]",
    );
    const box = await vaultOf({ fresh: held }, { hold_for_review: true, tool_context_cooldown: 0 });
    const cwd = box.repository("shop");
    const prompt = "when do we deploy the billing service";
    const mentions = async (id) => {
      await box.json(["reindex"]);
      const calls = {
        "session-start": { source: "startup" },
        prompt: { prompt },
        tool: { tool_name: "Read", tool_input: { file_path: `${cwd}/src/billing.js` } },
      };
      const seen = [];
      for (const [hook, payload] of Object.entries(calls))
        seen.push((await box.hook(hook, { session_id: `${id}-${hook}`, cwd, ...payload })).stdout.includes("Tuesdays"));
      return seen;
    };
    expect(await mentions("before")).toEqual([false, false, false]);
    expect(await box.json(["search", prompt])).toContainEqual(expect.objectContaining({ id: "notes/fresh" }));
    await box.json(["review", "fresh", "--keep"]);
    expect(await mentions("after")).toEqual([true, true, true]);
  });

  test("ranks a doubtful note below its equal, gives it all the same, and says why", async () => {
    const title = "Sum the cart total in cents";
    const box = await vaultOf({
      a: note(title, 'doubtful: ["code: `total()` is no longer in src/cart.js"]'),
      // The figure keeps the two from counting as copies of one note.
      b: note(title, "", `${title}, 2.`),
    });
    const { notes, text } = await box.json(["recall", "sum the cart total in cents"]);
    expect(notes.map(({ path }) => path)).toEqual(["notes/b.md", "notes/a.md"]);
    expect(text).toMatch(/doubtful: `total\(\)` is no longer in src\/cart\.js.*notes\/a\.md/);
  });
});
