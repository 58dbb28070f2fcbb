import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allowNpm, freshCheckout } from "../support/checkout.js";
import { installPrograms } from "../support/conda.js";
import { Sandbox } from "../support/sandbox.js";
import { cartSession, Transcript } from "../support/transcript.js";

test("on Node 24, a new user installs, imports, captures, finds, reviews, syncs, upgrades and uninstalls", async () => {
  const box = new Sandbox();
  allowNpm(box);
  const node24 = installPrograms("nodejs=24");
  for (const tool of ["node", "npm"]) {
    rmSync(join(box.bin, tool));
    symlinkSync(join(node24, tool), join(box.bin, tool));
  }
  const checkout = freshCheckout(box);
  const cwd = box.repository("shop-api");
  async function run(program, args, options) {
    const { code, stdout, stderr } = await box.exec(program, args, { cwd, ...options });
    expect(code, stderr).toBe(0);
    expect(stderr).not.toMatch(/Warning|\n\s+at /);
    await box.idle();
    return stdout;
  }
  const memento = (args, options) => run(join(box.home, ".local/bin/memento"), args, options);
  const hook = (event, payload) => memento(["hook", event], { input: JSON.stringify(payload) });

  expect(await run("node", ["--version"])).toMatch(/^v24\./);
  const decision = "We decided to deploy on Tuesdays, because support is fully staffed then.";
  box.store(new Transcript({ cwd, time: Date.now() - 86_400_000 }).user(decision).assistant("Noted."));
  expect(await run(join(checkout, "install.sh"), ["--yes"])).toContain("Add 2 notes");
  await memento(["import", "--yes"]);
  await hook("session-end", box.payloadFor(cartSession({ cwd })));
  expect(box.notes()).toHaveLength(2);

  expect(await memento(["search", "deploy"])).toContain("Deploy on Tuesdays");
  expect(await hook("prompt", { session_id: "new", cwd, prompt: "do we deploy on Tuesdays?" })).toContain(
    "fully staffed",
  );
  expect(await memento(["review", "--all"])).toContain("New: 2 notes");
  expect(await memento(["review", "--keep-new"])).toContain("Kept 2");

  const remote = join(box.root, "remote.git");
  box.git(["init", "--bare", remote], box.root);
  await memento(["sync", "--remote", remote]);
  expect(box.git(["rev-parse", "main"], remote)).toBe(box.git(["rev-parse", "HEAD"]));

  await run(join(checkout, "install.sh"), ["--yes"]);
  expect(JSON.parse(await memento(["status", "--json"]))).toMatchObject({ notes: 2, queue: { pending: 0, failed: 0 } });
  await run(join(checkout, "uninstall.sh"), []);
  expect(box.notes()).toHaveLength(2);
});
