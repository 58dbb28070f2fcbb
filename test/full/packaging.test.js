import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { allowNpm, freshCheckout } from "../support/checkout.js";
import { Sandbox } from "../support/sandbox.js";
import { cartSession } from "../support/transcript.js";

const DEMO = /\[\[shop-api\]\].*integer cents.*Add 2 notes/s;

async function succeed(box, program, args, options) {
  const { code, stdout, stderr } = await box.exec(program, args, options);
  expect(code, stderr).toBe(0);
  return stdout;
}

test("install.sh on a fresh clone installs a copy that outlives it, upgrades it, and uninstall.sh removes it", async () => {
  const box = new Sandbox();
  allowNpm(box);
  const checkout = freshCheckout(box);
  const memento = join(box.home, ".local/bin/memento");

  const printed = await succeed(box, join(checkout, "install.sh"), []);
  expect(printed).toMatch(DEMO);
  expect(printed).toContain("Next:");
  expect(box.git(["status", "--porcelain"], checkout)).toBe("");

  box.write(
    join(checkout, "package.json"),
    box.read(join(checkout, "package.json")).replace(/"version": ".*"/, '"version": "9.9.9"'),
  );
  box.write(join(checkout, "skills/memento/SKILL.md"), "A newer skill");
  await succeed(box, join(checkout, "install.sh"), ["--yes"]);
  expect(box.read(join(box.claudeFolder, "skills/memento/SKILL.md"))).toBe("A newer skill");

  const moved = join(box.root, "moved");
  renameSync(checkout, moved);
  expect(await succeed(box, memento, ["--version"])).toBe("9.9.9\n");
  await succeed(box, memento, ["hook", "session-end"], { input: JSON.stringify(box.payloadFor(cartSession())) });
  await box.idle();
  expect(box.notes()).toHaveLength(1);

  await succeed(box, join(moved, "uninstall.sh"), []);
  expect([readdirSync(join(box.home, ".local")), readdirSync(box.claudeFolder), box.notes().length]).toEqual([
    ["state"],
    ["projects"],
    1,
  ]);
});

test.each(["npm pack", "a git URL"])("installed from %s, the demo and install work", async (route) => {
  const box = new Sandbox();
  allowNpm(box);
  const checkout = freshCheckout(box);
  const prefix = join(box.root, "prefix");
  const packed = async () =>
    join(checkout, (await succeed(box, "npm", ["pack"], { cwd: checkout })).trim().split("\n").at(-1));
  const source = route === "npm pack" ? await packed() : `git+${pathToFileURL(checkout)}`;

  await succeed(box, "npm", ["install", "--global", "--install-links", "--prefix", prefix, source]);
  renameSync(checkout, join(box.root, "moved"));

  expect(await succeed(box, join(prefix, "bin/memento"), ["demo"])).toMatch(DEMO);
  await succeed(box, join(prefix, "bin/memento"), ["install"]);
  expect(box.git(["ls-files"]).split("\n")).toEqual(
    expect.arrayContaining([".gitignore", ".obsidian/graph.json", "notes/.gitkeep"]),
  );
  expect(await succeed(box, join(box.home, ".local/bin/memento"), ["demo"])).toMatch(DEMO);
});
