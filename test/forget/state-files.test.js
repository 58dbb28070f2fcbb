import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Machine } from "../support/machines.js";
import { filesUnder } from "../support/sandbox.js";

test("a forgotten project is named by no session that was only opened, and by no report of a sync", async () => {
  const box = await new Machine().begin();
  for (const [at, name] of ["okapi", "shop"].entries()) {
    const [checkout, worktree] = [box.repository(name), join(box.root, `worktree-${at}`)];
    box.git(["commit", "--allow-empty", "-m", "Start"], checkout);
    box.git(["worktree", "add", "-b", `${name}-branch`, worktree], checkout);
    await box.save(`Builds of ${name} need a cache`, `Keep number ${at} warm.`, { cwd: checkout });
    await box.hook("session-start", { session_id: `session-${at}`, cwd: worktree, source: "startup" });
  }
  await box.idle();
  const folder = join(box.state, "vaults", readdirSync(join(box.state, "vaults"))[0]);
  const problem = "projects/okapi.md has changed both here and on the remote";
  const store = (file, record) => box.write(file, `${JSON.stringify({ format: 1, ...record })}\n`);
  store(join(folder, "sync.json"), { problem, syncedAt: 5 });
  store(join(folder, "restarted.json"), { paths: ["projects/okapi.md"] });
  store(join(box.state, "sync-notices/losses.json"), { text: problem, gist: "1" });

  await box.json(["forget", "--project", "okapi", "--yes"]);

  const naming = (word) => filesUnder(box.state).filter((path) => box.read(join(box.state, path)).includes(word));
  expect(naming("okapi")).toEqual([]);
  expect(naming("shop-branch")).toEqual(["sessions/session-1.checkouts.json"]);
  expect(JSON.parse(box.read(join(folder, "sync.json")))).toEqual({ format: 1, syncedAt: 5 });
});
