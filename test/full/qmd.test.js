import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useRealQmd } from "../support/real-qmd.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { GITHUB_TOKEN, SECRET_TRACE } from "../support/secrets.js";
import { cartDraft, cartSession } from "../support/transcript.js";

async function withCollections() {
  const box = new Sandbox({ qmd_collection: "memento", extra_qmd_collections: ["handbook"] });
  const qmd = useRealQmd(box);
  scriptClaude(box, { notes: [cartDraft()] });
  await box.install();
  const handbook = join(box.home, "handbook");
  box.write("notes/drain.md", "# Drain nodes first\n\nKubernetes evicts the pods of a zeppelin.\n");
  box.write(
    join(handbook, "On Call/Día #1 (new).md"),
    `---\ntags: [ops]\n---\n# Pager\n\nMoor the zeppelin with --force and ${GITHUB_TOKEN}.\n<private>\n\n\n\nwalrus\n</private>\n`,
  );
  await qmd("collection", "add", box.vault, "--name", "memento");
  await qmd("collection", "add", handbook, "--name", "handbook");
  const inQmd = async (query) => JSON.parse(await qmd("search", query, "--json")).map(({ file }) => file);
  return { box, qmd, handbook, inQmd };
}

const verdicts = async (box) =>
  JSON.parse((await box.run(["doctor", "--json"])).stdout).checks.filter(({ name }) => name === "qmd");

test("search adds what the real QMD finds, once and redacted", async () => {
  const { box, handbook } = await withCollections();
  const ids = async (...args) => (await box.json(["search", ...args])).map(({ id }) => id);
  const pager = "On Call/Día #1 (new)";

  const rows = await box.json(["search", "zeppelin"]);

  expect(rows.map(({ id }) => id)).toEqual(["notes/drain", pager]);
  expect(rows[1]).toMatchObject({ title: "Pager", folder: "On Call", tags: ["ops"], vault: handbook, qmd: "handbook" });
  expect(JSON.stringify(rows)).not.toMatch(SECRET_TRACE);
  const hidden = await box.json(["search", "walrus"]);
  expect(hidden).toHaveLength(1);
  expect(JSON.stringify(hidden)).not.toContain("walrus");
  // QMD matches the start of a word.
  expect(await ids("zeppel kuber")).toEqual(["notes/drain"]);
  expect(await ids("zeppelin", "--tag", "ops")).toEqual([pager]);
  const forced = await box.run(["search", "--json", "--", "--force"]);
  expect(JSON.parse(forced.stdout).map(({ id }) => id)).toEqual([pager]);
  expect(await verdicts(box)).toMatchObject([{ level: "ok" }]);
});

test("the worker updates the vault's collection alone, runs no update command and fetches no model", async () => {
  const { box, qmd, handbook, inQmd } = await withCollections();
  box.addTools("bash");
  const marker = join(box.root, "ran");
  for (const name of ["memento", "handbook"]) await qmd("collection", "update-cmd", name, `echo > '${marker}'`);
  box.write(join(handbook, "late.md"), "A narwhal.\n");
  rmSync(box.resolve("notes/drain.md"));
  const settings = box.read(join(box.home, ".config/qmd/index.yml"));

  await box.endSession(cartSession());

  expect(await inQmd("cents")).toContain(`qmd://memento/${box.notes()[0].path}`);
  expect(await inQmd("zeppelin")).toEqual(["qmd://handbook/On Call/Día #1 (new).md"]);
  expect(await inQmd("narwhal")).toEqual([]);
  expect(existsSync(marker)).toBe(false);
  expect(box.read(join(box.home, ".config/qmd/index.yml"))).toBe(settings);

  rmSync(join(box.home, ".cache/qmd"), { recursive: true });
  await box.json(["work"]);
  expect(await inQmd("cents")).toContain(`qmd://memento/${box.notes()[0].path}`);
  expect(filesUnder(box.home).filter((path) => path.includes(".gguf"))).toEqual([]);

  // The reason for all this: QMD's own command does both.
  await qmd("update");
  expect(existsSync(marker)).toBe(true);
  expect(await inQmd("narwhal")).toEqual(["qmd://handbook/late.md"]);
});
