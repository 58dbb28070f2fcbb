import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { CLEAR, NO_TOTAL, Shop, TOTAL } from "../support/shop.js";
import { Transcript } from "../support/transcript.js";

// @module-tag slow

const CART = "src/cart.js";
const DOUBT = `code: ${NO_TOTAL}`;
const ARCHIVED = "archive/sum-in-cents.md";
const FOUND = "The payment service adds up the basket now, so nothing here does arithmetic.";
const retiring = { title: "Sum in cents", body: "Nothing sums here.", evidence: [FOUND], retires: "sum-in-cents" };

/** `total()` is gone, and the note on it is doubtful. `answer` captures a later session that edits `file`. */
async function doubted(draft) {
  const shop = await Shop.start(new Sandbox()).save(draft);
  await shop.commit({ [CART]: CLEAR + TOTAL.replace("total", "sum") }).verify();
  expect(shop.note().doubtful).toEqual([DOUBT]);
  const answer = async (note, { file = CART, user = "Tidy this up.", said = FOUND, time = Date.now() } = {}) => {
    const claude = scriptClaude(shop.box, { notes: [note] });
    const session = new Transcript({ cwd: shop.root, time }).user(user).edit(file).assistant(said);
    await shop.box.capture(session, "--force");
    return { session, claude };
  };
  return { shop, box: shop.box, answer, paths: () => shop.box.notes().map(({ path }) => path) };
}

describe("a session that touches what a doubtful note rests on", () => {
  test("is shown it with the reason, and can retire it until the person brings it back", {
    tags: "quick",
  }, async () => {
    const { shop, box, answer, paths } = await doubted();
    const { session, claude } = await answer(retiring);
    expect(claude().at(-1).prompt).toContain(`doubtful: ${NO_TOTAL}`);
    expect(paths()).toEqual([]);
    expect(box.read(ARCHIVED)).toContain(`session ${session.id} showed that it no longer holds: ${FOUND}`);
    expect(box.git(["status", "--porcelain"])).toBe("");

    await box.json(["restore", "sum-in-cents"]);
    await answer(retiring);
    expect(paths()).toEqual([shop.path]);
  });

  test("can confirm it, and only a new doubt is raised afterwards", async () => {
    const { shop, answer } = await doubted();
    const said = "I ran it: the cart still sums integer cents.";
    await answer({ title: "Sum in cents", body: "It holds.", evidence: [said], confirms: "sum-in-cents" }, { said });
    expect(await shop.doubts()).toEqual([]);
    expect(await shop.git("rm", CART).commit().doubts()).toEqual([`${CART} is gone`]);
  });

  test("can amend it, and it then rests on what the amendment says", async () => {
    const { shop, answer } = await doubted();
    const body = "`sum()`, once `total()`, sums integer cents.";
    const amended = { title: "Sum in cents", body, evidence: [body], depends_on: ["sum()"], amends: "sum-in-cents" };
    await answer(amended, { said: body });
    expect(shop.note().text).toContain(body);
    expect(await shop.doubts()).toEqual([]);
    expect(await shop.commit({ [CART]: CLEAR }).doubts()).toEqual(["`sum()` is no longer in src/cart.js"]);
  });

  test("leaves the doubt that the person set, and retires no such note", async () => {
    const { shop, box, answer } = await doubted();
    box.write(shop.path, shop.note().text.replace("doubtful: [", "doubtful: [ask Finance, "));
    await answer(retiring);
    const said = "I ran it: the cart still sums integer cents.";
    await answer({ title: "Sum in cents", body: "It holds.", evidence: [said], confirms: "sum-in-cents" }, { said });
    expect(shop.note().doubtful).toEqual(["ask Finance"]);
  });

  test("retires the person's decision only on their word", async () => {
    const { shop, answer, paths } = await doubted({ type: "decision" });
    await answer(retiring);
    expect(paths()).toEqual([shop.path]);
    const user = "We no longer sum in cents here: the payment service does it.";
    await answer({ ...retiring, evidence: [user] }, { user });
    expect(paths()).toEqual([]);
  });

  test("loses its quote in the archive when it is forgotten", async () => {
    const { box, answer } = await doubted();
    const { session } = await answer(retiring);
    await box.json(["forget", "--session", session.id, "--yes"]);
    expect(box.read(ARCHIVED)).toContain("archived-because: a later session showed that it no longer holds\n");
  });
});

test("no note is retired without a true quote, by a session elsewhere, or by one from before the change", async () => {
  const { shop, answer, paths } = await doubted();
  await answer({ ...retiring, evidence: ["Nobody ever said these words in the session."] });
  await answer(retiring, { file: "src/tax.js" });
  await answer(retiring, { time: Date.now() - 3 * 86_400_000 });
  expect(paths()).toEqual([shop.path]);
  expect(await shop.doubts()).toEqual([NO_TOTAL]);
});
