import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { CLEAR, NO_TOTAL, Shop, TOTAL } from "../support/shop.js";
import { Transcript } from "../support/transcript.js";

// @module-tag slow

const CART = "src/cart.js";
const FLOATS = TOTAL.replace("item.cents", "item.price");
const GONE = "branch: the branch sums is gone, and its code never reached main";
const ASK = "does total() sum integer cents?";

/** The note is about `total()`, as the branch `sums` has it. */
const onBranch = (before = CLEAR, draft = {}) =>
  Shop.start(new Sandbox(), { [CART]: before })
    .git("checkout", "-b", "sums")
    .commit({ [CART]: CLEAR + TOTAL })
    .save(draft);

async function marks(shop) {
  await shop.verify();
  const note = shop.note();
  return [note["not-on"], ...(note.doubtful ?? [])].filter(Boolean);
}

describe("a note about a branch's own code", () => {
  test("is recalled as not on main outside that branch, until it is merged", { tags: "quick" }, async () => {
    const shop = await onBranch();
    const { box, root: cwd } = shop;
    const recalled = async () => (await box.json(["recall", ASK], { cwd })).text;
    expect(await recalled()).toMatch(/Sum in cents(?!.*not on)/);
    shop.git("checkout", "main");
    expect(await recalled()).toMatch(/Sum in cents.*\(not on main, /);
    expect((await box.run(["search", "cents"], { cwd })).stdout).toContain("not on main");
    expect((await box.run(["why", shop.path], { cwd })).stdout).toContain("not on main");

    shop.git("merge", "sums");
    expect((await box.run(["verify"], { cwd })).stdout).toContain(`merged    ${shop.path}`);
    expect(await recalled()).toMatch(/Sum in cents(?!.*not on)/);
    expect(box.git(["status", "--porcelain"])).toBe("");
  });

  describe.each([
    ["new", CLEAR],
    ["changed", CLEAR + FLOATS],
  ])("that is %s", (_, before) => {
    test("is doubtful once the branch is gone, and holds if it comes back and is merged", async () => {
      const shop = await onBranch(before);
      shop.git("tag", "kept").git("checkout", "main").git("branch", "-D", "sums");
      expect(await marks(shop)).toEqual(["main", GONE]);
      expect(await marks(shop)).toEqual(["main", GONE]);
      expect(await marks(shop.git("branch", "sums", "kept"))).toEqual(["main"]);
      expect(await marks(shop.git("merge", "sums"))).toEqual([]);
    });

    test.each([
      ["squashed", (shop) => shop.git("merge", "--squash", "sums").commit()],
      ["rebased", (shop) => shop.git("cherry-pick", "sums")],
    ])("holds when the branch was %s and deleted", async (_, merge) => {
      const shop = await onBranch(before);
      merge(shop.git("checkout", "main").commit({ "README.md": "Shop\n" })).git("branch", "-D", "sums");
      expect(await marks(shop)).toEqual([]);
      expect(await marks(shop.commit({ [CART]: CLEAR }))).toEqual([`code: ${NO_TOTAL}`]);
    });

    test("holds when a review rewrote it before the squash", async () => {
      const shop = await onBranch(before);
      await shop.commit({ [CART]: `${CLEAR}export const total = (lines) => sumBy(lines, "cents");\n` }).verify();
      shop.git("checkout", "main").git("merge", "--squash", "sums").commit().git("branch", "-D", "sums");
      expect(await marks(shop)).toEqual([]);
    });
  });

  test("is marked while it is uncommitted, and doubtful when it is thrown away", async () => {
    const shop = Shop.start(new Sandbox(), { [CART]: FLOATS }).git("checkout", "-b", "sums");
    await shop.write({ [CART]: TOTAL }).save();
    expect(await marks(shop)).toEqual(["main"]);
    shop.git("checkout", "--force", "main").git("branch", "-d", "sums");
    expect(await marks(shop)).toEqual(["main", GONE]);
  });

  test("is not missed when the branch was renamed", async () => {
    const shop = await onBranch();
    expect(await marks(shop.git("checkout", "main").git("branch", "-m", "sums", "cents"))).toEqual(["main"]);
  });

  test("keeps its mark and its doubt when a session on main amends or confirms it", async () => {
    const shop = (await onBranch()).git("checkout", "main");
    const answer = async (said, note) => {
      const claude = scriptClaude(shop.box, { notes: [{ title: "Sum in cents", evidence: [said], ...note }] });
      await shop.box.capture(new Transcript({ cwd: shop.root, time: Date.now() }).user(ASK).assistant(said), "--force");
      return claude().at(-1).prompt;
    };
    const [body, yen] = ["`total()` sums integer cents.", "Amounts in yen have no minor unit."];
    const prompt = await answer(yen, { body: `${body} ${yen}`, amends: "sum-in-cents" });
    expect(prompt).toContain("not on main: its code is from the unmerged branch sums");
    expect(shop.note().text).toContain(`${body} ${yen}`);
    expect(await marks(shop.git("branch", "-D", "sums"))).toEqual(["main", GONE]);
    const { certainty } = shop.note();
    await answer("On main, total() was never merged.", { body, certainty: 3, confirms: "sum-in-cents" });
    expect([await marks(shop), shop.note().certainty]).toEqual([["main", GONE], certainty]);
  });

  test("that the person keeps after its branch went has no mark, and gets none again", async () => {
    const shop = await onBranch();
    await shop.git("checkout", "main").git("branch", "-D", "sums").verify();
    await shop.box.json(["review", shop.path, "--keep"]);
    expect((await shop.verify()).projects[0].notes[0].not_on).toBeUndefined();
    expect(shop.note().doubtful).toBeUndefined();
  });

  test("from an earlier release is marked by verify", async () => {
    const shop = await onBranch();
    shop.box.write(shop.path, shop.note().text.replace(/^(?:not-on|branch-lines):.*\n/gm, ""));
    shop.git("checkout", "main").git("branch", "-D", "sums");
    const other = { ...shop.env, XDG_STATE_HOME: `${shop.box.root}/new-state` };
    expect(await marks(new Shop(shop.box, shop.root, other))).toEqual(["main", GONE]);
  });
});

test.each([
  ["code that the branch did not touch", { body: "`clear()` mutates the cart." }],
  ["a rule", { title: "Always sum in cents", type: "decision" }],
  ["nothing in the code", { depends_on: [] }],
])("a note on %s holds everywhere", async (_, draft) => {
  const shop = await onBranch(CLEAR, draft);
  shop.path = shop.box.notes()[0].path;
  expect(await marks(shop)).toEqual([]);
  expect(await marks(shop.git("checkout", "main").git("branch", "-D", "sums"))).toEqual([]);
});

describe("with a remote", () => {
  test("the trunk is the one that it names, and counts before it is pulled", async () => {
    const origin = Shop.start(new Sandbox(), { [CART]: CLEAR }).git("branch", "-m", "production");
    const clone = origin.elsewhere("laptop");
    await clone
      .git("checkout", "-b", "sums")
      .commit({ [CART]: CLEAR + TOTAL })
      .save();
    expect(await marks(clone)).toEqual(["production"]);
    origin.commit({ [CART]: TOTAL + CLEAR });
    expect(await marks(clone.git("checkout", "production").git("branch", "-D", "sums").git("fetch"))).toEqual([]);
  });

  test("a machine that never had the branch leaves the mark, and one that is behind does not put it back", async () => {
    const origin = Shop.start(new Sandbox(), { [CART]: FLOATS });
    const [here, there] = [origin.elsewhere("here"), origin.elsewhere("there", "--depth=1")];
    await here
      .git("checkout", "-b", "sums")
      .commit({ [CART]: TOTAL })
      .save();
    expect(await marks(there)).toEqual(["main"]);
    origin.commit({ [CART]: TOTAL });
    expect(await marks(there.git("pull"))).toEqual([]);
    expect(await marks(here)).toEqual([]);
  });

  test("a machine misses the branch only once while another still has it", async () => {
    const here = await onBranch();
    const there = here.git("checkout", "main").elsewhere("there");
    expect(await marks(there)).toEqual(["main"]);
    expect(await marks(there.git("branch", "-dr", "origin/sums"))).toEqual(["main", GONE]);
    expect(await marks(here)).toEqual(["main"]);
    expect(await marks(there)).toEqual(["main"]);
  });
});
