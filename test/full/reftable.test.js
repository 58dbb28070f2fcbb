import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { headIn } from "../../src/core/reftable.js";
import { findRepository } from "../../src/core/repository.js";
import { installPrograms } from "../support/conda.js";
import { say } from "../support/messages-api.js";
import { useRealClaude } from "../support/real-claude.js";
import { Sandbox } from "../support/sandbox.js";
import { cartSession } from "../support/transcript.js";

function withRecentGit(env) {
  const box = new Sandbox({ llm_backend: "offline" });
  rmSync(join(box.bin, "git"));
  symlinkSync(join(installPrograms("git>=2.48"), "git"), join(box.bin, "git"));
  Object.assign(box.env, { GIT_DEFAULT_REF_FORMAT: "reftable", ...env });
  return { box, shop: box.repository("shop") };
}

test.each(["sha1", "sha256"])("with %s, the branch is git's own after any series of commands", (hash) => {
  const { box, shop } = withRecentGit({ GIT_DEFAULT_HASH: hash });
  const tree = join(box.home, "tree");
  box.git(["worktree", "add", "--relative-paths", tree], shop);
  const commands = [
    (step) => ["switch", "-c", `fix/größe-${step}${"x".repeat(step * 2)}`],
    () => ["switch", "--detach"],
    () => ["commit", "--allow-empty", "-m", "More"],
    () => ["pack-refs", "--all"],
    (step) => ["update-ref", `A${"B".repeat(step)}_HEAD`, "HEAD"],
    (step) => ["config", "reftable.blockSize", step % 2 ? "700" : "65536"],
  ];
  const steps = fc.sample(fc.tuple(fc.constantFrom(...commands), fc.constantFrom(shop, tree)), 120);
  for (const [step, [command, where]] of steps.entries()) {
    box.git(command(step), where);
    for (const folder of [shop, tree])
      expect(findRepository(folder, box.home).branch ?? "").toBe(box.git(["branch", "--show-current"], folder));
  }

  // A table that is cut short gives the right answer or none.
  box.git(["pack-refs", "--all"], shop);
  const tables = join(shop, ".git/reftable");
  const table = readFileSync(
    join(
      tables,
      readdirSync(tables).find((name) => name.endsWith(".ref")),
    ),
  );
  const targetIn = (bytes) => {
    try {
      return headIn(bytes)?.target;
    } catch {
      return undefined;
    }
  };
  for (let length = 0; length < Math.min(table.length, 3000); length++)
    expect([undefined, targetIn(table)]).toContain(targetIn(table.subarray(0, length)));
});

test("each branch keeps its open work, and a session gets its real branch whatever its transcript says", async () => {
  const { box, shop } = withRecentGit();
  await box.install();
  for (const branch of ["cart", "tax"]) {
    box.git(["switch", "-c", branch], shop);
    await box.json(["save", "--open-work"], {
      cwd: shop,
      input: JSON.stringify({ notes: [{ title: branch, body: "Left to do." }] }),
    });
  }
  expect(box.notes().map(({ branch }) => branch)).toEqual(["cart", "tax"]);

  const session = cartSession({ cwd: shop, branch: ".invalid" });
  await box.hook("session-start", { session_id: session.id, cwd: shop });
  await box.idle();
  box.git(["switch", "cart"], shop);
  await box.capture(session);
  expect(box.lines()).toEqual([expect.stringContaining("[[shop]] (tax)")]);

  const claude = await useRealClaude(box, () => say("Hello."));
  await claude.session("Say hello", { cwd: shop });
  expect(box.lines().at(-1)).toContain("[[shop]] (cart)");
});
