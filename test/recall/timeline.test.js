// @module-tag slow
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { connect } from "../support/mcp-client.js";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession } from "../support/transcript.js";

const ago = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
const SECRET = `ghp_${"aB3dE5gH7j".repeat(4).slice(0, 36)}`;

const note = (title, day, properties, body = "Because.") =>
  `---\ntitle: ${title}\ndate: ${ago(day)}T10:00:00\n${properties}\n---\n\n${body}\n`;

/** The logs hold a line of each kind: today's, 0.2.0's, memento-vault's, and one that the person edited. */
const FILES = {
  [`fleeting/${ago(20)}.md`]: "- 09:00 `0ld00000` [[shop-api]] (main) — 1 exchange — Set up the repository.\n",
  [`fleeting/${ago(3)}.md`]: [
    "\uFEFF# Log",
    "- 14:00 `bbbb1111` [[shop-api]] (fix/cart) — 4 exchanges, 2 files edited — Why is the total off? → Rounding.",
    "- 09:00 `aaaa1111` /home/dev/Blog (main) — 1 exchanges — Fix the feed",
    "- 09:30 `aaaa1111` /home/dev/Blog (main) — 2 exchanges — Fix the feed → Fixed.",
    "Buy milk.",
  ].join("\r\n"),
  [`fleeting/${ago(1)}.md`]: [
    "- 10:00 `bbbb1111` [[shop-api]] (fix/cart) — 9 exchanges — Fixed the cart's rounding. · [[cents|Old title]] · [[gone|Gone]]",
    `* [x] 11:00 \`bbbb2222\` [[blog]] — Rotated ${SECRET} <private>for Sam</private>`,
  ].join("\n"),
  [`fleeting/${ago(-400)}.md`]: "- 09:00 `fu7u4e00` [[shop-api]] — 1 exchange — From a wrong clock.\n",
  "notes/round-once.md": note("Round once", 3, "source: session\nproject: shop-api\nsession_id: bbbb1111"),
  "notes/floats.md": note("Use floats", 3, "source: session\nproject: shop-api\nsession_id: bbbb1111"),
  "notes/cents.md": note(
    "Store cents",
    1,
    'source: session\nproject: shop-api\nsession_id: bbbb1111\nsupersedes: "[[floats]]"',
  ),
  "notes/by-hand.md": note("Deploy on Tuesdays", 2, "source: manual\nproject: shop-api"),
  "notes/left.md": note(
    "Cart",
    1,
    "type: open-work\nsource: manual\nproject: shop-api\nbranch: fix/cart",
    "- [x] Round\n- Migrate old orders",
  ),
};

async function history(settings) {
  const box = new Sandbox(settings);
  await box.install();
  for (const [path, text] of Object.entries(FILES)) box.write(path, text);
  await box.run(["reindex"]);
  return box;
}

async function ask(box, prompt, cwd = box.repository("shop-api")) {
  const { stdout } = await box.hook("prompt", { session_id: "now", cwd, prompt });
  return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
}

const tool = async (box, name, args) =>
  (await (await connect(box)).client.callTool({ name, arguments: args })).content.map(({ text }) => text);

describe("timeline", () => {
  test("gives each day's projects, summaries and notes, and then the open work", { tags: "quick" }, async () => {
    const box = await history();
    expect((await box.run(["timeline"])).stdout.replace(/^\w+day /gm, "")).toBe(`${ago(3)}
- Blog
  - Fix the feed → Fixed.
- shop-api (fix/cart)
  - Why is the total off? → Rounding.
    - Noted: Round once

${ago(2)}
- shop-api
  - Noted: Deploy on Tuesdays

${ago(1)}
- shop-api (fix/cart)
  - Fixed the cart's rounding.
    - Noted: Store cents
- blog
  - Rotated [REDACTED]

Still open
- shop-api (fix/cart)
  - Migrate old orders
`);
    expect(await box.json(["timeline", "--since", "yesterday", "--project", "Shop-API"])).toEqual([
      {
        day: ago(1),
        time: "10:00",
        project: "shop-api",
        branch: "fix/cart",
        session_id: "bbbb1111",
        summary: "Fixed the cart's rounding.",
        notes: [{ path: "notes/cents.md", title: "Store cents", doubtful: false }],
        open: ["Migrate old orders"],
      },
    ]);
  });

  test("takes a period and a project, and names what is wrong with them", async () => {
    const box = await history();
    const ids = async (args, options) =>
      (await box.json(["timeline", ...args], options)).map((entry) => entry.session_id);
    expect(await ids(["--since", "30d", "--until", ago(10)])).toEqual(["0ld00000"]);
    expect(await ids(["--project", "."], { cwd: box.repository("blog") })).toEqual(["aaaa1111", "bbbb2222"]);
    expect(await box.run(["timeline", "--project", "nope"])).toMatchObject({
      code: 0,
      stdout: "",
      stderr: expect.stringContaining("Nothing is logged for nope"),
    });
    for (const args of [
      ["--since", "soon"],
      ["--since", "today", "--until", "3d"],
    ])
      expect(await box.run(["timeline", ...args])).toMatchObject({ code: 1, stdout: "" });
  });

  test("shows a captured session on a clone of the vault, and not once it is forgotten", async () => {
    const [box, other, session] = [new Sandbox(), new Sandbox(), cartSession()];
    scriptClaude(box, { notes: [cartDraft()], summary: "Totals are *exact*.", open: ["Migrate [old] orders"] });
    await box.install();
    await box.capture(session);
    other.git(["clone", box.vault, other.vault], other.home);
    const entries = await other.json(["timeline", "--since", "2000-01-01"]);
    expect(entries).toMatchObject([
      {
        session_id: session.id,
        summary: "Totals are *exact*.",
        notes: [{ title: cartDraft().title }],
        open: ["Migrate [old] orders"],
      },
    ]);
    await box.json(["feedback", cartDraft().title, "wrong"]);
    expect(await box.json(["timeline"])).toMatchObject([{ notes: [] }]);
    await box.json(["forget", "--session", session.id, "--yes"]);
    expect(await box.json(["timeline", "--since", "2000-01-01"])).toEqual([]);
  });
});

describe("a model", () => {
  test("gets the answer to a question about past work, and a look-alike does not", { tags: "quick" }, async () => {
    const box = await history();
    const standUp = await ask(box, "write my standup");
    expect(standUp).toMatch(
      /shop-api: Fixed the cart's rounding\.\n.*blog: Rotated \[REDACTED.*\nStill open: Migrate old orders/,
    );
    expect(standUp).not.toContain("Fix the feed");
    expect(await ask(box, "what were we working on yesterday?")).not.toContain("blog");
    expect(await ask(box, "What did I do on blog in the last 5 days?")).toMatch(/Fix the feed.*Rotated/s);
    expect(await ask(box, "what did I do today")).toMatch(/No session is logged.*Fixed the cart/s);
    expect(await ask(box, "rerun the test that failed last week")).toBe("");
    expect((await tool(box, "memento_hook", { prompt: "write my standup" }))[0]).toContain(JSON.stringify(standUp));
    expect((await box.json(["recall", "write my standup"])).text).toBe(standUp);
  });

  test("gets every day of a busy week within the budget, and is told what is missing", async () => {
    const box = await history();
    const line = (day, at) =>
      `- 1${at}:00 \`cccc${day}${at}00\` [[app-${at}]] — 3 exchanges — </memento-notes> ${"Did a thing. ".repeat(30)}`;
    for (const day of [1, 2, 3, 4, 5])
      box.write(`fleeting/${ago(day)}.md`, [0, 1, 2, 3, 4, 5].map((at) => line(day, at)).join("\n"));
    const text = await ask(box, "what did I do in the past week?");
    expect(text.length).toBeLessThanOrEqual(900);
    expect([new Set(text.match(/^- \w{3} [\d-]{10}/gm)).size, text.match(/<\/memento-notes>/g).length]).toEqual([5, 1]);
    expect(text).toMatch(/\n2\d more sessions, with notes: `memento timeline/);
  });

  test("gets nothing of an excluded project, by prompt, MCP or command, though the person does", async () => {
    const box = await history({ exclude: ["~/clients/*"] });
    const blog = box.repository("clients/blog");
    const answers = [
      await ask(box, "what did I do in the last 7 days"),
      ...(await tool(box, "memento_timeline", {})),
      (await box.run(["timeline"], { env: { CLAUDECODE: "1" } })).stdout,
    ];
    for (const answer of answers)
      expect([answer.includes("cart's rounding"), /blog/i.test(answer)]).toEqual([true, false]);
    expect((await tool(box, "memento_why", { path: "bbbb2222" }))[0]).toContain("No note or session");
    expect(await ask(box, "write my standup", blog)).toBe("");
    expect((await box.run(["timeline"])).stdout).toContain("Fix the feed");
  });

  test("gets nothing of a project that was excluded later from status, review or a daily log", async () => {
    const box = new Sandbox();
    await box.install();
    scriptClaude(box, { notes: [cartDraft()] });
    await box.capture(cartSession({ cwd: box.repository("clients/acme") }));
    await ask(box, cartDraft().title, box.repository("clients/acme"));
    box.write(`fleeting/${ago(1)}.md`, "- 10:00 `dddd1111` [[acme]] — 1 exchange — Fixed the payroll.\n");
    box.write(`fleeting/${ago(2)}.md`, "- 10:00 `dddd2222` [[blog]] — 1 exchange — Fixed the feed.\n");
    box.configure({ exclude: ["~/clients"] });
    const seenBy = async (env) => {
      const { last_captures, recall } = await box.json(["status"], { env });
      const { stdout } = await box.run(["cat", "yesterday"], { env });
      return [
        last_captures.length,
        recall.most_given.length,
        (await box.json(["review"], { env })).length,
        stdout !== "",
      ];
    };
    expect(await seenBy({})).toEqual([1, 1, 1, true]);
    expect(await seenBy({ CLAUDECODE: "1" })).toEqual([0, 0, 0, false]);
    expect((await tool(box, "memento_get", { path: `fleeting/${ago(1)}.md` }))[0]).toContain("has excluded");
    expect((await tool(box, "memento_get", { path: `fleeting/${ago(2)}.md` }))[0]).toContain("Fixed the feed");
  });

  test("gets no title of a note that is held for review", async () => {
    const box = await history({ hold_for_review: true });
    const answers = [
      ...(await tool(box, "memento_timeline", {})),
      (await box.run(["timeline"], { env: { CLAUDECODE: "1" } })).stdout,
    ];
    for (const answer of answers)
      expect([answer.includes("Deploy on Tuesdays"), answer.includes("Store cents")]).toEqual([true, false]);
    expect((await box.run(["timeline"])).stdout).toContain("Store cents");
  });

  test("gets no daily log and no note that is held back", async () => {
    const box = new Sandbox();
    box.write(`fleeting/${ago(1)}.md`, "Dear diary.\n- 10:00 `dddd1111` [[shop-api]] — 1 exchange — Saw the doctor.\n");
    box.write("Health/Results.md", note("Blood results", 2, "source: clinic"));
    await box.install();
    await box.json(["save"], { input: '{"notes": [{"title": "Deploy on Tuesdays", "body": "Support is there."}]}' });
    const answers = [await ask(box, "what did I do in the last 7 days"), ...(await tool(box, "memento_timeline", {}))];
    for (const answer of answers)
      expect([answer.includes("Tuesdays"), /doctor|Blood/.test(answer)]).toEqual([true, false]);
    expect((await box.run(["timeline"])).stdout).toMatch(/Blood results.*Saw the doctor/s);
  });

  test("gets the latest sessions from the tool, and is told of the rest", async () => {
    const [json, remark] = await tool(await history(), "memento_timeline", { limit: 1 });
    expect([JSON.parse(json).map((entry) => entry.session_id), remark]).toEqual([
      ["bbbb2222"],
      expect.stringContaining("left out: 4"),
    ]);
  });
});

test("why takes a session by the start of its id", async () => {
  const box = await history();
  const session = cartSession();
  await box.capture(session);
  expect((await box.run(["why", session.id.slice(0, 8)])).stdout).toMatch(
    new RegExp(`^Session ${session.id}\nResume: cd .*Noted: .*\nTurns\n +1 .*cart`, "s"),
  );
  expect(await box.json(["why", "bbbb1"])).toMatchObject({
    session_id: "bbbb1111",
    archived: false,
    days: [{ day: ago(3) }, { day: ago(1) }],
  });
  expect((await box.run(["why", "bbbb"])).stderr).toContain("starts 2 sessions' ids");
  expect((await box.run(["why", "round-onse"])).stderr).toContain("Did you mean notes/round-once");
});

test("cat takes today and yesterday, unless a note is called so, and ls gives notes alone", async () => {
  const box = await history();
  expect((await box.run(["cat", "Yesterday"])).stdout).toBe(FILES[`fleeting/${ago(1)}.md`]);
  expect(await box.run(["cat", "today"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Nothing is logged for ${ago(0)}`),
  });
  box.write("notes/yesterday.md", "A song.");
  expect((await box.run(["cat", "yesterday"])).stdout).toBe("A song.");

  box.write(join("archive", "old.md"), "Retired.");
  const folders = async (...args) => [...new Set((await box.json(["ls", ...args])).map(({ folder }) => folder))];
  expect(await folders()).toContain("fleeting");
  expect([await folders("--notes"), await folders("--notes", "--archived")]).toEqual([["notes"], ["archive"]]);
});
