import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { CLEAR, NO_TOTAL, Shop, TOTAL } from "../support/shop.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

const CART = "src/cart.js";
const noted = (settings) => Shop.start(new Sandbox(settings)).save();

describe("a note", () => {
  test("records what it rests on, and nothing that is not there or that git ignores", { tags: "quick" }, async () => {
    const shop = Shop.start(new Sandbox(), {
      [CART]: `// legacyTotal\n${TOTAL}`,
      "package.json": '{"dependencies": {"express": "^4.18.0", "zod": "^3.0.0"}}',
      ".gitignore": ".env\n",
      ".env": "API_HOST=x\n",
    });
    const body = "`total()` beats legacyTotal and `API_HOST`. Express 4 needs it, unlike zod 4.";
    await shop.save({ body, files: [CART, ".env", "src/never.js"] });
    expect(shop.note()["rests-on"]).toEqual([
      "file src/cart.js",
      "name total() in src/cart.js",
      "dependency express 4 in package.json",
      expect.stringMatching(/^commit [\da-f]{12} of /),
    ]);
  });

  test("rests on what it says that it depends on, and is told when none of that is there", async () => {
    const shop = await Shop.start(new Sandbox()).save({ files: [], depends_on: ["clear()", "neverWritten()"] });
    expect(shop.note()).toMatchObject({
      files: [CART],
      "rests-on": [`file ${CART}`, `also name clear() in ${CART}`, "nothing else", expect.stringMatching(/^commit /)],
    });
    const input = JSON.stringify({ notes: [{ title: "Tax", body: "Tax is added last.", depends_on: ["taxOf()"] }] });
    const { stderr } = await shop.box.run(["save"], { cwd: shop.root, input });
    expect(stderr).toContain('Nothing in `depends_on` of "Tax" is in the repository');
  });

  test("is marked, committed and cleared again, and an unrelated edit leaves it alone", { tags: "quick" }, async () => {
    const shop = await noted();
    const { box } = shop;
    const { text } = shop.note();
    await shop.commit({ [CART]: TOTAL }).verify();
    expect((await shop.commit({ [CART]: CLEAR }).verify("--dry-run")).doubtful).toHaveLength(1);
    expect(shop.note().text).toBe(text);

    const { stdout } = await box.run(["verify", "--project", "shop"]);
    expect(stdout).toContain(`doubtful  ${shop.path}\n            ${NO_TOTAL}`);
    expect(shop.note().doubtful).toEqual([`code: ${NO_TOTAL}`]);
    expect(box.git(["status", "--porcelain"])).toBe("");

    expect((await shop.write({ [CART]: TOTAL }).verify("--project")).cleared).toEqual([shop.path]);
    expect(shop.note().text.replace(/^verified-at.*\n/m, "")).toBe(text);
  });

  test("follows its file, and loses its mark when a person corrects it", async () => {
    const shop = await noted();
    expect(await shop.git("mv", "src", "lib").commit().doubts()).toEqual([]);
    expect(shop.note().files).toEqual([CART, "lib/cart.js"]);
    shop.commit({ "lib/cart.js": TOTAL.replace("total", "sum") });
    expect(await shop.doubts()).toEqual(["`total()` is no longer in lib/cart.js"]);
    shop.box.write(shop.path, shop.note().text.replace("`total()` sums", "`sum()` sums"));
    expect(await shop.doubts()).toEqual([]);
    expect(await shop.commit({ "lib/cart.js": CLEAR }).doubts()).toEqual(["`sum()` is no longer in lib/cart.js"]);
  });

  test.each([
    ["make regen-protos", "Makefile", "regen-protos: tools\n\tbuf generate\n", "regen-protos"],
    ["npm run db:seed", "package.json", '{\n  "scripts": {\n    "db:seed": "node seed.js"\n  }\n}\n', "db:seed"],
    ["--skip-old", "export.py", 'parser.add_argument("--skip-old")\n', "skip-old"],
    ["deletedAt", "schema.prisma", "model Order {\n  deletedAt DateTime?\n}\n", "deletedAt"],
  ])("on `%s` is doubtful once only a migration has the name", async (span, file, text, name) => {
    const shop = await Shop.start(new Sandbox(), { [file]: text }).save({ body: `Mind \`${span}\`.`, files: [file] });
    shop.commit({ [file]: text.replace(name, "other"), "migrations/7.sql": `ALTER TABLE t DROP COLUMN "${name}";\n` });
    expect(await shop.doubts()).toEqual([`\`${name}\` is no longer in ${file}`]);
  });

  test.each([
    [(shop) => shop.commit({ [CART]: CLEAR }), NO_TOTAL],
    [(shop) => shop.git("rm", CART).commit(), `${CART} is gone`],
  ])("with no date is not excused by a twin that the repository began with (%#)", async (change, reason) => {
    const shop = Shop.start(new Sandbox(), { [CART]: TOTAL, "admin/cart.js": TOTAL });
    shop.git("checkout", "--orphan", "first").commit().git("branch", "-M", "main");
    await shop.box.install();
    shop.box.write("notes/mine.md", `---\nproject: shop\nfiles: [${CART}]\n---\n\n\`total()\` sums cents.\n`);
    const { doubtful } = await change(shop).verify();
    expect(doubtful.map(({ reasons }) => reasons)).toEqual([[reason]]);
  });

  test("written by hand is checked too, but not for what it says was removed", async () => {
    const shop = await noted();
    const write = (name, body) =>
      shop.box.write(`notes/${name}.md`, `---\nproject: shop\nfiles: [${CART}, ../secret]\n---\n${body}\n`);
    write("uses", "clear() keeps the coupon.");
    write("tells", "We removed clear() for good.");
    const { doubtful } = await shop.commit({ [CART]: TOTAL }).verify();
    expect(doubtful).toMatchObject([{ path: "notes/uses.md", reasons: ["`clear()` is no longer in src/cart.js"] }]);
  });
});

describe("another branch", () => {
  test("or an old commit raises no doubt until it is merged", async () => {
    const shop = await noted();
    expect(await shop.git("checkout", "--detach", "HEAD~1").doubts()).toEqual([]);
    expect(
      await shop
        .git("checkout", "-b", "slim", "main")
        .commit({ [CART]: CLEAR })
        .doubts(),
    ).toEqual([]);
    expect(await shop.git("checkout", "main").git("merge", "slim").doubts()).toEqual([NO_TOTAL]);
    expect(await shop.git("checkout", "-b", "old", "HEAD~1").doubts()).toEqual([NO_TOTAL]);
  });

  test("keeps its own notes until it is squashed, and then the trunk has them", async () => {
    const shop = Shop.start(new Sandbox(), { [CART]: CLEAR });
    await shop
      .git("checkout", "-b", "sums")
      .commit({ [CART]: CLEAR + TOTAL })
      .save();
    expect(
      await shop
        .git("checkout", "main")
        .commit({ [CART]: `// Carts.\n${CLEAR}` })
        .doubts(),
    ).toEqual([]);
    shop.git("merge", "--squash", "sums").commit();
    expect(await shop.commit({ [CART]: CLEAR }).doubts()).toEqual([NO_TOTAL]);
  });

  test("in a worktree is judged by that worktree's files", async () => {
    const main = Shop.start(new Sandbox());
    const side = new Shop(main.box, join(main.box.home, "side"));
    main.git("worktree", "add", "-b", "side", side.root);
    await side.commit({ "README.md": "Shop\n" }).save();
    expect(await main.commit({ [CART]: CLEAR }).doubts()).toEqual([]);
    side.write({ [CART]: null });
    expect(await main.doubts()).toEqual(["src/cart.js is gone"]);
  });

  test("or the stash may hold work that was never committed here", async () => {
    const shop = await Shop.start(new Sandbox(), { [CART]: CLEAR })
      .write({ [CART]: TOTAL })
      .save();
    expect(await shop.git("stash").doubts()).toEqual([]);
    expect(await shop.git("stash", "drop").doubts()).toEqual([NO_TOTAL]);
  });
});

describe("another machine", () => {
  test("that is behind neither clears a mark nor sets it again", async () => {
    const here = await noted();
    const there = here.elsewhere("laptop");
    expect(await here.commit({ [CART]: CLEAR }).doubts()).toEqual([NO_TOTAL]);
    expect(await there.commit({ [CART]: `${TOTAL}// Mine.\n` }).doubts()).toEqual([NO_TOTAL]);
    there.git("fetch").git("reset", "--hard", "origin/main");
    expect(await here.commit({ [CART]: TOTAL }).doubts()).toEqual([]);
    expect(await there.doubts()).toEqual([]);
    expect(
      await there
        .git("pull")
        .commit({ [CART]: CLEAR })
        .doubts(),
    ).toEqual([NO_TOTAL]);
  });

  test("leaves a mark for uncommitted work to the machine that has it", async () => {
    const here = await noted();
    const there = here.elsewhere("laptop");
    expect(await here.write({ [CART]: CLEAR }).doubts()).toEqual([NO_TOTAL]);
    expect(await there.commit({ "README.md": "Shop\n" }).doubts()).toEqual([NO_TOTAL]);
    expect(await here.git("checkout", ".").doubts()).toEqual([]);
  });

  test("cannot judge what it has not pulled, what a shallow clone lacks, or without a checkout", async () => {
    const here = Shop.start(new Sandbox(), { [CART]: TOTAL }).commit({ [CART]: CLEAR });
    const behind = here.elsewhere("behind");
    await here.commit({ [CART]: TOTAL + CLEAR }).save();
    // Commits of one second cannot be told apart by their time.
    here.box.write(here.path, here.note().text.replace(/ of \d{4}/, " of 2999"));
    expect((await behind.verify()).projects[0].notes).toMatchObject([{ state: "unknown" }]);

    expect(await here.commit({ [CART]: CLEAR }).doubts()).toEqual([NO_TOTAL]);
    expect(await here.elsewhere("shallow", "--depth=1").doubts()).toEqual([NO_TOTAL]);
    rmSync(behind.root, { recursive: true });
    expect((await here.box.json(["verify"], { env: behind.env })).projects).toMatchObject([{ checkout: null }]);
  });
});

test("a folder without git is checked by what this machine saw in it", async () => {
  const box = new Sandbox();
  const shop = await new Shop(box, join(box.home, "plain")).write({ [CART]: TOTAL }).save();
  expect(await shop.write({ [CART]: null, "basket.js": TOTAL }).doubts()).toEqual([]);
  expect(await shop.write({ "basket.js": null, [CART]: CLEAR }).doubts()).toEqual([NO_TOTAL]);
  expect(await shop.write({ [CART]: TOTAL }).doubts()).toEqual([]);
});

test("a sparse checkout and a manifest in mid-merge raise no doubt", async () => {
  const shop = Shop.start(new Sandbox(), { [CART]: TOTAL, "requirements.txt": "flask==2.3\n" });
  await shop.save({ body: "`total()` needs Flask 2." });
  shop.git("sparse-checkout", "set", "docs").write({ "requirements.txt": "<<<<<<< HEAD\nflask==3.0\n" });
  expect(existsSync(join(shop.root, CART))).toBe(false);
  expect(await shop.doubts()).toEqual([]);
});

test("nothing in a project is written, and nothing that its settings name is run", async () => {
  const shop = Shop.start(new Sandbox(), { [CART]: TOTAL, ".gitattributes": "* filter=x diff=x\n" });
  shop.git("checkout", "-b", "side").commit({ [CART]: TOTAL + CLEAR });
  await shop.save();
  shop
    .git("checkout", "main")
    .commit({ [CART]: CLEAR + TOTAL })
    .commit({ [CART]: null, "src/sums.js": TOTAL });
  shop.write({ "src/sums.js": CLEAR });
  const program = shop.box.write(join(shop.box.root, "program"), '#!/bin/sh\n: > "$0.ran"\n', { mode: 0o755 });
  const keys = "core.fsmonitor core.pager filter.x.clean filter.x.smudge diff.x.textconv diff.x.command diff.external";
  for (const key of keys.split(" ")) shop.git("config", key, program);
  const state = () => filesUnder(shop.root).map((path) => [path, statSync(join(shop.root, path)).ctimeMs]);
  const before = state();
  await shop.save({ title: "Another" });
  expect(await shop.doubts()).toEqual(["`total()` is no longer in src/sums.js"]);
  expect(state()).toEqual(before);
  expect(existsSync(`${program}.ran`)).toBe(false);
  shop.git("status");
  expect(existsSync(`${program}.ran`)).toBe(true);
});

test("an unknown project is an error that names the nearest", async () => {
  const { box } = await noted();
  expect(await box.run(["verify", "--project", "shpo"])).toMatchObject({
    code: 1,
    stderr: 'memento: No project is called "shpo". Did you mean shop?\n',
  });
});

describe("the worker", () => {
  test("checks the project of a session that has ended, and recall says why", async () => {
    const shop = await noted();
    const { box } = shop;
    scriptClaude(box, { notes: [cartDraft({ title: "Empty in place", body: "`clear()` mutates.", files: [CART] })] });
    await box.endSession(cartSession({ cwd: shop.commit({ [CART]: CLEAR }).root }));
    expect(box.notes()).toMatchObject([
      { "rests-on": expect.arrayContaining(["name clear() in src/cart.js"]) },
      { doubtful: [`code: ${NO_TOTAL}`] },
    ]);
    expect(box.git(["status", "--porcelain"])).toBe("");
    const { text } = await box.json(["recall", "does total() sum integer cents?"], { cwd: shop.root });
    expect(text).toContain(NO_TOTAL);
  });

  test("finds among the session's files the home of a name, when the model lists no file", async () => {
    const { box, root } = Shop.start(new Sandbox(), { [CART]: TOTAL, "src/tax.js": "useMemo(total(cart));\n" });
    const drafts = [
      cartDraft({ body: "`total()` sums integer cents." }),
      cartDraft({ title: "Hooks are hints", body: "React may drop what `useMemo()` holds." }),
    ];
    scriptClaude(box, { notes: drafts });
    await box.capture(cartSession({ cwd: root }));
    const [general, specific] = box.notes();
    expect(specific).toMatchObject({
      files: [CART],
      "rests-on": expect.arrayContaining(["name total() in src/cart.js"]),
    });
    expect(general.files).toBeUndefined();
  });

  test("finds in the history what an old session's note rested on", async () => {
    const shop = Shop.start(new Sandbox()).commit({ [CART]: CLEAR });
    scriptClaude(shop.box, { notes: [cartDraft({ body: "`total()` sums cents, `gross()` not.", files: [CART] })] });
    await shop.box.capture(cartSession({ cwd: shop.root, time: Date.now() - 20 * 86_400_000 }));
    expect(shop.box.notes()).toMatchObject([
      { "rests-on": ["file src/cart.js", "name total() in src/cart.js"], doubtful: [`code: ${NO_TOTAL}`] },
    ]);
  });
});
