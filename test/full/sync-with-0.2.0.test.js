import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Machine } from "../support/machines.js";
import { REPOSITORY } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { Transcript } from "../support/transcript.js";

const COMMIT = "9554d78";
const PAGE = "projects/shop.md";
let release;

beforeAll(() => {
  release = mkdtempSync(join(tmpdir(), "memento-release-"));
  const files = execFileSync("git", ["archive", COMMIT], { cwd: REPOSITORY, maxBuffer: 2 ** 28 });
  execFileSync("tar", ["-x"], { cwd: release, input: files });
  symlinkSync(join(REPOSITORY, "node_modules"), join(release, "node_modules"));
  execFileSync(process.execPath, ["scripts/build.js"], { cwd: release });
});
afterAll(() => rmSync(release, { recursive: true, force: true }));

class OldMachine extends Machine {
  run(args, options) {
    return this.exec(process.execPath, [join(release, "dist/memento.cjs"), ...args], options);
  }
}

test("0.2.0 and this release share a vault, with no conflict, double or needless commit", async () => {
  const [old, current] = [new OldMachine(), new Machine()];
  const cwds = new Map([old, current].map((box) => [box, box.repository("shop", "https://example.com/acme/shop.git")]));
  const [ids, titles, words] = [[], [], ["Ask Finance first.", "My own start page."]];
  const work = async (box, name) => {
    const cwd = cwds.get(box);
    titles.push(`Choice ${name}`);
    await box.save(`Choice ${name}`, `We chose ${name}.`, { cwd, type: "decision" });
    const session = new Transcript({ cwd }).user(`Look at ${name}`).assistant("Done.").user("Thanks").assistant("Bye.");
    ids.push(session.id);
    await box.capture(session);
  };
  const settle = async (first, second) => {
    for (const box of [first, second, first, second]) expect((await box.sync()).conflicts).toEqual([]);
    const head = current.git(["rev-parse", "HEAD"]);
    for (const box of [current, old]) await box.json(["work"]);
    for (const box of [current, old]) expect(await box.sync()).toMatchObject({ pushed: 0, pulled: [] });
    expect(old.git(["rev-parse", "HEAD"])).toBe(head);
    const page = old.read(PAGE);
    const shown = page.replace(/<details>[\s\S]*?<\/details>/, "");
    for (const part of [...ids, ...titles]) expect(page.split(part), part).toHaveLength(2);
    for (const part of words) expect((page + old.read("Home.md")).split(part), part).toHaveLength(2);
    expect(shown.match(/^- \[\[fleeting/gm)).toHaveLength(ids.length);
    expect(ids.filter((id) => shown.includes(id))).toEqual([]);
  };

  await work(old, "alpha");
  old.edit(PAGE, "## Notes", `${words[0]}\n\n## Notes`);
  old.edit("Home.md", "# Home\n", `# Home\n\n${words[1]}\n`);
  const remote = old.bare();
  await old.sync("--remote", remote);
  await current.clone(remote).json(["work"]);
  await settle(current, old);
  expect(old.read("Home.md")).toContain("![[views/projects.base]]");

  // Each release has to do the merging once.
  for (const [round, order] of [
    [old, current],
    [current, old],
  ].entries()) {
    await work(old, `old${round}`);
    await work(current, `new${round}`);
    words.push(`Remark ${round}.`);
    old.edit(PAGE, "## Decisions\n", `## Decisions\n\nRemark ${round}.\n`);
    await settle(...order);
  }

  const start = { session_id: "later", cwd: cwds.get(old), source: "startup" };
  expect((await old.hook("session-start", start)).stdout).toContain("Look at new1");
  await old.json(["forget", "--session", ids.pop(), "--yes"]);
  await old.json(["forget", "choice-new0", "--yes"]);
  titles.splice(titles.indexOf("Choice new0"), 1);
  await settle(old, current);
  expect([...old.pathsHolding("Look at new1"), ...old.pathsHolding("Choice new0")]).toEqual([]);
});

test("a note that 0.2.0 forgets leaves its session's summary and open work, once this release has synced", async () => {
  const [old, current] = [new OldMachine(), new Machine()];
  const said = "The Zorblax gateway drops every third webhook unless it is signed.";
  scriptClaude(current, {
    notes: [{ title: "Sign webhooks", body: said, evidence: [said] }],
    summary: "Got Zorblax deliveries through.",
    open: ["Rotate the Zorblax key", "Tidy the readme"],
  });
  await current.capture(new Transcript({ cwd: current.repository("shop") }).user("Look.").assistant(said), "--force");
  const remote = current.bare();
  await current.sync("--remote", remote);
  await old.clone(remote).json(["forget", "sign-webhooks", "--yes"]);
  expect(old.pathsHolding("Rotate the Zorblax")).toHaveLength(1);
  for (const box of [old, current, old]) await box.sync();
  expect(old.pathsHolding("Zorblax")).toEqual([]);
  expect(old.pathsHolding("Tidy the readme")).toHaveLength(1);
});
