import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Database } from "../../src/core/sqlite.js";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";

// @module-tag slow

/** What release 0.1.0 left in a home folder: one captured session, and one whose model call failed. It must never be regenerated. */
const STORED = JSON.parse(readFileSync(join(import.meta.dirname, "../fixtures/home-0.1.0.json"), "utf8"));
const NOTE = "notes/sum-cart-totals-in-integer-cents.md";

function earlierHome() {
  const box = new Sandbox();
  for (const [path, stored] of Object.entries(STORED)) {
    const text = stored.replaceAll("{home}", box.home);
    const file = box.write(
      join(box.home, path),
      path.endsWith(".db") ? "" : path.endsWith(".gz") ? gzipSync(text) : text,
    );
    if (!path.endsWith(".db")) continue;
    const database = new Database(file);
    database.exec(text);
    database.close();
  }
  box.write(box.settingsFile, `${box.read(box.settingsFile)}conversation_retention_days: 0\n`);
  box.git(["init"]);
  box.git(["add", "--all"]);
  box.git(["commit", "-m", "As it was"]);
  return box;
}

test("the vault, settings, queue, ledger and archive of 0.1.0 open whole", { tags: "quick" }, async () => {
  const box = earlierHome();
  const calls = scriptClaude(box, {
    notes: [
      { title: "Deploy on Tuesdays", body: "Support is staffed.", evidence: ["We decided to deploy on Tuesdays"] },
    ],
  });
  await box.install();
  expect(await box.json(["status"])).toMatchObject({ notes: 1, queue: { pending: 1, failed: 0 } });
  expect((await box.run(["config"])).stderr).toBe("");
  expect((await box.json(["why", NOTE])).evidence[0].turn).toBe(1);

  expect((await box.json(["work", "--retry"])).notes).toEqual(["notes/deploy-on-tuesdays.md"]);
  expect((await box.json(["capture", "11111111-1111-4111-8111-111111111111"])).skipped).toBe("nothing new");
  expect(calls()).toHaveLength(1);
  expect(box.read(NOTE)).toBe(STORED[`memento/${NOTE}`]);
  expect(box.lines()).toHaveLength(2);
});

test("an earlier vault gains the review views once, around what the user changed", async () => {
  const box = earlierHome();
  const home = `${box.read("Home.md")}\nMy own line.\n`;
  box.write("Home.md", home);
  box.write("views/doubtful.base", "mine: true\n");
  rmSync(box.resolve("views/recent.base"));
  await box.install();

  expect(box.read("Home.md")).toContain(`![[views/rules.base]]\n\n${home.slice(home.indexOf("## Recent notes"))}`);
  expect(box.read("Home.md")).toMatch(
    /My own line\.\n\n## Review\n\n- \[\[new\.base.*doubtful\.base.*conflicting\.base/s,
  );
  expect(box.read("views/doubtful.base")).toBe("mine: true\n");
  expect(box.read("views/conflicting.base")).toContain("conflicts-with");
  expect(box.git(["status", "--porcelain"]).split("\n")).toEqual([" D views/recent.base", "?? views/doubtful.base"]);

  rmSync(box.resolve("views/new.base"));
  box.write("Home.md", home);
  await box.install();
  expect(box.read("Home.md")).toBe(home);
  expect(box.git(["ls-files", "--deleted"])).toContain("views/new.base");
});
