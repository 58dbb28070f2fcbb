import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../support/mcp-client.js";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, ROOT_CAUSE, Transcript } from "../support/transcript.js";

// @module-tag slow

const RETRY = "The root cause was that the webhook retried without an idempotency key.";
const retryDraft = (files) => ({
  ...cartDraft({ files }),
  title: "Give webhook retries an idempotency key",
  body: "A retried webhook charged the customer twice.",
  evidence: [RETRY],
});

async function setUp(notes) {
  const box = new Sandbox();
  scriptClaude(box, { notes });
  await box.install();
  const recalled = async (draft, cwd) => (await box.json(["recall", draft.title], { cwd })).notes.length;
  const context = async (event, cwd, payload) => (await box.hook(event, { session_id: event, cwd, ...payload })).stdout;
  return { box, recalled, context };
}

test("a removed worktree's session stays its repository's, and excluded if that is", { tags: "quick" }, async () => {
  const { box } = await setUp([cartDraft({ files: ["src/cart.js"] })]);
  const [shop, secret] = [box.repository("shop", "git@example.com:acme/shop-api"), box.repository("clients/acme")];
  const tree = join(box.root, "elsewhere/tree");
  // Both use one folder in turn, and are captured only afterwards.
  const sessions = [];
  for (const repository of [secret, shop]) {
    box.git(["worktree", "add", "-b", "fix", tree], repository);
    const session = cartSession({ cwd: tree, branch: "fix" });
    await box.hook("session-start", { session_id: session.id, cwd: tree });
    await box.idle();
    box.git(["worktree", "remove", tree], repository);
    sessions.push(session);
  }
  box.configure({ exclude: ["~/clients"] });
  for (const session of sessions) await box.endSession(session);

  expect(await box.capture(sessions[0])).toMatchObject({ skipped: "excluded" });
  expect(box.lines()).toEqual([expect.stringContaining("[[shop-api]] (fix)")]);
  expect(box.notes()).toMatchObject([{ project: "shop-api", branch: "fix", files: ["src/cart.js"] }]);
});

test("from a parent folder each note goes to the repository of its files, and is recalled in both places", async () => {
  const drafts = [cartDraft({ files: ["src/cart.js"] }), retryDraft(["team/hooks/retry.js"])];
  const { box, recalled, context } = await setUp(drafts);
  const [shop, hooks, other] = ["code/shop", "code/team/hooks", "other"].map((path) => box.repository(path));
  box.git(["switch", "-c", "retries"], hooks);
  const cwd = join(box.home, "code");
  await box.endSession(
    new Transcript({ cwd, branch: "HEAD" })
      .user("Fix the cart and the webhook.")
      .edit("shop/src/cart.js", "shop/src/tax.js", "team/hooks/retry.js")
      .assistant(`${ROOT_CAUSE} ${RETRY}`),
  );

  expect(box.lines()).toEqual([expect.stringContaining("[[shop]] (main)")]);
  expect(box.notes()).toMatchObject([
    { project: "hooks", branch: "retries", files: ["retry.js"] },
    { project: "shop", branch: "main", files: ["src/cart.js"] },
  ]);
  expect(await Promise.all([cwd, hooks, shop, other].map((folder) => recalled(drafts[1], folder)))).toEqual([
    1, 1, 0, 0,
  ]);
  expect(await context("session-start", cwd)).toMatch(/in shop.*Fix the cart.*idempotency key/);
  expect(
    await context("tool", cwd, { tool_name: "Read", tool_input: { file_path: join(hooks, "retry.js") } }),
  ).toContain("idempotency");

  const { call } = await connect(box, cwd);
  const { path } = await call("store", { title: "Pin the linter", body: "It drifts.", files: ["shop/lint.js"] });
  expect(box.notes().find((note) => note.path === path)).toMatchObject({ project: "shop", files: ["lint.js"] });
  expect(await call("capture", { session_summary: "Tidied.", files_edited: ["team/hooks/a.js"] })).toMatchObject({
    project: "hooks",
  });
});

test("a submodule has its own notes, the outer repository recalls them, and its older notes apply inside", async () => {
  const { box, recalled, context } = await setUp([cartDraft({ files: ["vendor/rates/src/cart.js"] })]);
  const shop = box.repository("shop");
  box.addTools("basename", "sed", "uname");
  box.git(["-c", "protocol.file.allow=always", "submodule", "add", box.repository("rates"), "vendor/rates"], shop);
  const rates = join(shop, "vendor/rates");
  const note = (name, title, file) =>
    box.write(`notes/${name}.md`, `---\ntitle: ${title}\nproject: shop\nfiles: [${file}]\n---\n${title}, always.\n`);
  const [older, unrelated] = [
    { title: "Round exchange rates half to even" },
    { title: "Purge the storefront CDN nightly" },
  ];
  note("older", older.title, "vendor/rates/round.js");
  note("unrelated", unrelated.title, "round.js");
  await box.endSession(
    new Transcript({ cwd: shop })
      .user("Fix it.")
      .edit(...["cart", "a", "b"].map((name) => `vendor/rates/src/${name}.js`))
      .assistant(ROOT_CAUSE),
  );

  expect(box.notes().at(1)).toMatchObject({ project: "rates", files: ["src/cart.js"] });
  const asked = [
    [cartDraft(), shop],
    [cartDraft(), rates],
    [older, rates],
    [unrelated, rates],
    [unrelated, shop],
  ];
  expect(await Promise.all(asked.map((pair) => recalled(...pair)))).toEqual([1, 1, 1, 0, 1]);
  const read = await context("tool", shop, { tool_name: "Read", tool_input: { file_path: join(rates, "round.js") } });
  expect(read).toContain(older.title);
  expect(read).not.toContain(unrelated.title);
});

test("edits in another worktree take its branch, and a stray edit elsewhere moves nothing", async () => {
  const { box } = await setUp([cartDraft({ files: ["src/cart.js"] })]);
  const shop = box.repository("shop");
  box.repository("dotfiles");
  box.git(["worktree", "add", "-b", "fix", "../tree"], shop);
  const session = (cwd, folder) =>
    new Transcript({ cwd })
      .user("Fix it.")
      .edit(...["cart", "a", "b"].map((name) => `${folder}/src/${name}.js`))
      .assistant(ROOT_CAUSE);

  await box.capture(session(shop, "../tree"));
  expect(box.notes()).toMatchObject([{ project: "shop", branch: "fix", files: ["src/cart.js"] }]);
  expect(await box.capture(session(shop, "../dotfiles"), "--dry-run")).toMatchObject({ project: "shop" });
  const scratch = join(box.home, "scratch");
  mkdirSync(scratch);
  expect(await box.capture(session(scratch, "../dotfiles"), "--dry-run")).toMatchObject({ project: "scratch" });
});
