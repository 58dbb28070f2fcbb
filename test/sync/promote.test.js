import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withoutLocalDetails } from "../../src/sync/promote/local-details.js";
import { Machine } from "../support/machines.js";

// @module-tag slow

const [SESSION, OTHER] = ["2b106eb1-90b7-4617-81b3-274ffb713648", "7c9e6679-7425-40de-944b-e07fc1f90ae7"];

async function withTeam() {
  const ada = await new Machine({ extra_vaults: ["~/elsewhere", { path: "~/shared", name: "team" }] }).begin();
  const [remote, team] = [ada.bare(), join(ada.home, "shared")];
  ada.clone(remote, team).git(["config", "user.name", "Ada Lovelace"]);
  ada.write("notes/my-salary.md", "Private.\n");
  ada.write(
    "notes/cents.md",
    `---
title: Sum in cents
tags: [money]
project: shop
branch: ada/wip
files: [src/cart.js]
date: 2026-12-01T14:30:00
session_id: ${SESSION}
confirmed-by: [${OTHER}]
conflicts-with: ["[[my-salary]]"]
---

Fixed in ${ada.home}/code/shop/src/cart.js in ${SESSION}, as [[first-note]] and [[my-salary]] say.<private> I was tired.</private>
Run it with DB_PASSWORD=hunter2hunter2 set. %% ask Bob about \`pay\` %%

## Evidence

> Floats drift.

Confirmed on 2026-12-02. <!-- session ${OTHER} -->

## Related

- [[my-salary]]
- [[first-note]]
- [[shop]]
`,
  );
  return { ada, remote, team, promote: (name, ...args) => ada.json(["promote", name, "--to", "team", ...args]) };
}

test("the team gets the note with its author, and nothing local or private", { tags: "quick" }, async () => {
  const { ada, remote, team, promote } = await withTeam();
  await promote("first-note");
  const quoted = await promote("cents", "--with-evidence", "--dry-run");
  expect(quoted.text).toContain("> Floats drift.\n\nConfirmed on 2026-12-02.\n");
  expect(Object.keys(ada.files(team))).toEqual(["first-note.md"]);

  expect(await promote("cents")).toMatchObject({ path: "sum-in-cents.md", outcome: "created", synced: true });

  expect(ada.git(["show", "main:sum-in-cents.md"], remote).replace(/^promoted: .*\n/m, "")).toBe(`---
title: Sum in cents
tags: [money]
project: shop
files: [src/cart.js]
date: 2026-12-01T14:30:00
author: Ada Lovelace
---

Fixed in src/cart.js in [session], as [[first-note]] and (a private note) say.
Run it with DB_PASSWORD=[REDACTED] set.

## Related

- [[first-note]]`);
});

test("promoting again updates the copy, also after a move, keeps a teammate's edit, and waits when offline", async () => {
  const { ada, remote, team, promote } = await withTeam();
  await promote("cents");
  ada.edit(join(team, "sum-in-cents.md"), "Fixed", "Bob saw it fixed");
  expect(await promote("cents")).toMatchObject({ outcome: "unchanged" });
  await ada.json(["mv", "cents", "integers"]);
  ada.edit("notes/integers.md", "Fixed", "Mended");
  renameSync(remote, `${remote}.away`);

  const { code, stdout } = await ada.run(["promote", "integers", "--to", "team", "--json"]);

  const { conflict, ...result } = JSON.parse(stdout);
  expect([code, result]).toMatchObject([1, { outcome: "updated", synced: false }]);
  expect(ada.files(team)).toEqual({
    "sum-in-cents.md": expect.stringContaining("Mended"),
    [conflict]: expect.stringContaining("Bob saw"),
  });
  expect((await ada.run(["status"])).stdout).toContain("Sync of team waits");
  renameSync(`${remote}.away`, remote);
  expect(await ada.sync("--dir", team)).toMatchObject({ pushed: 1 });
  expect((await ada.run(["promote", "integers", "--to", "tema"])).stderr).toContain("Choose from: elsewhere, team.");
  expect((await ada.run(["promote", "memory", "--to", "team"])).stderr).toContain("no note");
});

test.each([
  ["See /Users/ada/code/shop/lib/tax.js:12.", "See lib/tax.js:12."],
  ["`/home/ada/clients/acme/plan.txt`", "`…/plan.txt`"],
  ["in /Users/Ada Lovelace/Desktop/a.png and /tmp/x/out.log", "in …/a.png and …/out.log"],
  ["C:\\Users\\ada\\shop\\src\\cart.js", "src/cart.js"],
  ["file:///home/ada/a/b.html, ~/clients/acme/c", "…/b.html, …/c"],
  ["PATH=/usr/bin:/home/ada/.cargo/bin", "PATH=/usr/bin:~/.cargo/bin"],
  [`~/.claude/projects/-home-ada-shop/${OTHER}.jsonl`, "…/[session].jsonl"],
  ["cc -I/home/bob/inc -L/home/ada/shop/lib", "cc -I…/inc -Llib"],
  ["vscode://file/Users/bob/shop/a.js:3", "a.js:3"],
  ["/tmp/claude-1000/-home-bob-clients-acme", "…"],
  [`claude --resume ${OTHER}, or 2b106eb1`, "claude --resume [session], or [session]"],
  ...[
    `tenant ${OTHER}`,
    "GET /api/users/1 and/or /etc/hosts",
    "https://example.com/home/ada/x",
    "../home/index.js and type-a/home/b",
    "/\\d+\\n/ and </div>",
  ].map((text) => [text, text]),
])("%s is shared as %s", { tags: "quick" }, (text, shared) => {
  expect(
    withoutLocalDetails(text, { home: "/home/ada", project: "shop", files: ["src/cart.js"], sessionIds: [SESSION] }),
  ).toBe(shared);
});

test("a promoted note is recalled once", async () => {
  const { ada } = await withTeam();
  ada.configure({ extra_vaults: [{ path: "~/shared", name: "team", recall: true }] });
  await ada.save("Deploy the storefront on Tuesdays", "Support is staffed then.", { args: ["--global"] });
  await ada.json(["promote", "deploy-the-storefront-on-tuesdays", "--to", "team"]);
  const { stdout } = await ada.run(["recall", "do we deploy the storefront on Tuesdays?"]);
  expect(stdout.match(/Deploy the storefront/g)).toHaveLength(1);
  expect((await ada.run(["recall", "--explain", "do we deploy the storefront on Tuesdays?"])).stdout).toContain("copy");
});

test("a word that opens the person's own line in a daily log is not taken for a session's id", async () => {
  const { ada, promote } = await withTeam();
  ada.write("fleeting/2026-12-01.md", "- `webpack` [[shop]] is slow\n- 2026-12-01 `postgres` was upgraded\n");
  ada.write("notes/build.md", "Start postgres before webpack.\n");
  expect((await promote("build", "--dry-run")).text).toContain("Start postgres before webpack.");
});
