import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { ANTHROPIC_KEY, GITHUB_TOKEN, SECRET_TRACE } from "../support/secrets.js";
import { cartDraft, ROOT_CAUSE, Transcript } from "../support/transcript.js";

// @module-tag slow

const LEAK = new RegExp(`${SECRET_TRACE.source}|hunter2|my-salary`, "i");

/** Every file that Memento wrote, by name and content, and all of the vault's history. */
function leaks(box) {
  const files = filesUnder(box.home).filter((path) => !/^\.(claude|config|local\/(share|bin))\/|\.git\//.test(path));
  const places = files.filter((path) => LEAK.test(path) || LEAK.test(readFileSync(join(box.home, path), "latin1")));
  return LEAK.test(box.git(["log", "-p", "--all"])) ? [...places, "git history"] : places;
}

test("no secret is sent, printed or stored, wherever it was put", { tags: "quick" }, async () => {
  const box = new Sandbox({ llm_api_key: ANTHROPIC_KEY });
  const calls = scriptClaude(box, { code: 1, stdout: `Invalid key ${ANTHROPIC_KEY}` });
  await box.install();
  const cwd = box.repository("shop-api", `https://me:${GITHUB_TOKEN}@example.com/acme/shop-api.git`);
  const session = new Transcript({ cwd, branch: `fix/${GITHUB_TOKEN}` })
    .user(`${"Please look at this. ".repeat(5)}${GITHUB_TOKEN} <private>my-salary</private> redis://localhost:6379`)
    .bash("mysql -u root -phunter2 shop", `DB_PASSWORD=hunter2\nAuthorization: Bearer ${GITHUB_TOKEN}`, true)
    .bash("npm run migrate", "Cannot reach postgres://app:hunter2@db/shop", true)
    .edit("a.js", "b.js", `keys/${GITHUB_TOKEN}.md`)
    .assistant(`${"It is done now ".repeat(8)}${ANTHROPIC_KEY}\n${ROOT_CAUSE}`);

  await box.endSession(session);
  expect(filesUnder(join(box.state, "digests"))).toHaveLength(1);
  expect(leaks(box)).toEqual([]);

  const everywhere = {
    title: `Key ${GITHUB_TOKEN}`,
    body: `postgres://app:hunter2@db/shop ${ANTHROPIC_KEY}`,
    tags: [GITHUB_TOKEN],
    validity_context: GITHUB_TOKEN,
    files: [GITHUB_TOKEN],
    related: [GITHUB_TOKEN],
  };
  scriptClaude(box, { notes: [cartDraft(everywhere)] });
  const printed = [];
  for (const args of [
    ["capture", box.store(session), "--redo", "--show-prompt", "--json"],
    ["status"],
    ["doctor"],
    ["config"],
    ["work", "--retry"],
  ])
    printed.push(await box.run(args));
  printed.push(
    await box.run(["save"], {
      input: JSON.stringify({ notes: [{ ...everywhere, title: `Saved ${GITHUB_TOKEN}`, evidence: [GITHUB_TOKEN] }] }),
    }),
  );
  box.write(".git/info/exclude", "by-hand.md");
  const byHand = box.write("by-hand.md", `The deploy key is ${GITHUB_TOKEN}`);
  await box.json(["work"]);

  expect(box.notes()).toHaveLength(2);
  expect(leaks(box).map((path) => join(box.home, path))).toEqual([byHand]);
  expect(JSON.stringify([printed, calls()])).not.toMatch(LEAK);
  expect(calls()[0].prompt).toContain("redis://localhost:6379");
});

test("the state folder is for its owner alone", async () => {
  const box = new Sandbox();
  scriptClaude(box, { code: 1, stdout: "" });
  await box.endSession(new Transcript().user("Go").edit("a.js", "b.js", "c.js"));
  const paths = ["", ...filesUnder(box.state)];
  expect(paths).toContain("ledger.db");
  expect(paths.filter((path) => statSync(join(box.state, path)).mode & 0o077)).toEqual([]);
});

test("frontmatter is never executed", { tags: "quick" }, async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, { notes: [] });
  const code = `{ title: require("node:fs").writeFileSync(${JSON.stringify(join(box.root, "ran"))}, "") }`;
  for (const [number, fence] of ["js", "JS", "javascript", " js"].entries())
    box.write(`notes/n${number}.md`, `---${fence}\n${code}\n---\nThe cart total.`);

  await box.capture(new Transcript().user("The cart total").edit("a.js", "b.js", "c.js"));

  expect(calls()[0].prompt.match(/^name: n\d/gm)).toHaveLength(4);
  expect(filesUnder(box.root)).not.toContain("ran");
});

test("a name is redacted before it loses its case and punctuation", async () => {
  const box = new Sandbox();
  await box.install();
  const awsKey = `AKIA${"ZQ7RK2LM".repeat(2)}`;
  const input = (title) => JSON.stringify({ notes: [{ title, body: `${title} holds.`, tags: [awsKey] }] });
  const cwd = box.repository("shop", `https://example.com/${awsKey}/${awsKey}.git`);

  await box.json(["save", "--project", GITHUB_TOKEN], { input: input("By name") });
  await box.json(["save", "--project", "shop DB_PASSWORD=hunter2"], { input: input("By assignment") });
  await box.json(["save"], { input: input("By remote"), cwd });

  expect(box.notes()).toHaveLength(3);
  expect(leaks(box)).toEqual([]);
  expect(box.git(["log", "-p", "--all"])).not.toMatch(new RegExp(awsKey, "i"));
});
