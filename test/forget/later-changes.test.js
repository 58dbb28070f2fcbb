import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { readOpenItems } from "../../src/vault/open-items.js";
import { isAsGenerated } from "../../src/vault/wording.js";
import { filesHolding } from "../support/forgetting.js";
import { Machine, sharing } from "../support/machines.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, Transcript } from "../support/transcript.js";

// @module-tag slow

const WORD = "zqxwombat";
const REMOTE = "https://example.com/acme/shop.git";
const NAME = "sum-cart-totals-in-integer-cents";
const CART = `notes/${NAME}.md`;
const CLAIM = cartDraft().body;
const forget = (box, ...args) => box.json(["forget", ...args, "--yes"]);
const shopOn = (box) => (box.shop ??= box.repository("shop", REMOTE));

/** A session in which the agent says `said`, and for which the model answers `reply`. */
async function distil(box, said, reply, options) {
  const session = new Transcript({ cwd: shopOn(box), ...options }).user("Have a look.").assistant(said);
  scriptClaude(box, { notes: [], ...reply });
  await box.capture(session, "--force");
  return session;
}

async function withCartNote(box) {
  scriptClaude(box, { notes: [cartDraft()] });
  await box.capture(cartSession({ cwd: shopOn(box), time: Date.now() - 600_000 }));
}

const amend = (box, said, body, changes) =>
  distil(box, said, { notes: [cartDraft({ body, evidence: [said], amends: NAME, ...changes })] });

const syncAll = async (...boxes) => {
  for (const box of boxes) await box.sync();
};

test("a dated line of the person's names no session, so a project's forgetting leaves its like on other pages", async () => {
  const box = new Machine();
  const line = "- 2026-12-01 `v2` — released\n";
  for (const name of ["shop", "blog"]) {
    await box.save(`Builds of ${name} need a cache`, "Keep it warm.", { cwd: box.repository(name) });
    box.write(`projects/${name}.md`, `${box.read(`projects/${name}.md`)}\n## Releases\n\n${line}`);
  }
  await forget(box, "--project", "shop");
  expect(box.pathsHolding(line)).toEqual(["projects/blog.md"]);
});

test("a session's line goes though the person ticked it, indented it or took its time out", async () => {
  const box = new Machine();
  const sessions = [];
  for (const at of [1, 2, 3]) sessions.push(await distil(box, "Done.", { summary: `Mended ${WORD} number ${at}.` }));
  const log = box.pathsHolding(sessions[0].id).find((path) => path.startsWith("fleeting/"));
  const [first, second, third] = box.lines();
  box.edit(log, first, first.replace("- ", "- [x] "));
  box.edit(log, second, second.replace("- ", "  * "));
  box.edit(log, third, third.replace(/\d\d:\d\d /, ""));
  expect(await box.json(["timeline"])).toHaveLength(3);
  await forget(box, "--session", sessions[0].id);
  expect(box.pathsHolding("number 1")).toEqual([]);
  await forget(box, "--project", "shop");
  expect(filesHolding(box, WORD)).toEqual([]);
});

describe("a note that sessions amended", () => {
  test("goes with what its earlier wording said", async () => {
    const box = new Machine();
    const title = `Carts go through the ${WORD} rounding service`;
    const notes = [cartDraft({ title, body: `${CLAIM} The ${WORD} service rounds them.` })];
    scriptClaude(box, { notes, summary: `Moved rounding to ${WORD}.` });
    const [path] = (await box.capture(cartSession({ cwd: shopOn(box), time: Date.now() - 600_000 }))).notes;
    const said = "The old service is gone, and the cart rounds its own totals.";
    await amend(box, said, `${CLAIM} The cart rounds them.`, { amends: path });
    box.write("notes/mine.md", `As we know: ${title}.\n`);
    await forget(box, path);
    expect(filesHolding(box, WORD)).toEqual([]);
  });

  test("loses a forgotten amendment on which another machine has built", async () => {
    const secret = `Carts of ${WORD} are summed in their own currency.`;
    const later = "Tax is rounded once for each invoice.";
    let session;
    const [here, there] = await sharing(2, async (first) => {
      await withCartNote(first);
      session = await amend(first, secret, `${CLAIM} ${secret}`);
    });
    await amend(there, later, `${CLAIM} ${secret} ${later}`);
    await forget(here, "--session", session.id);
    await syncAll(here, there, here);
    for (const box of [here, there]) {
      expect(filesHolding(box, WORD)).toEqual([]);
      expect(box.pathsHolding(`${CLAIM} ${later}`)).toEqual([CART]);
    }
  });

  test("on two machines has both additions, and each can be forgotten", async () => {
    const [here, there] = await sharing(2, withCartNote);
    const before = here.read(CART);
    const said = ["Tax is rounded once for each invoice.", "Discounts are taken off before the shipping fee."];
    const sessions = [
      await amend(here, said[0], `${CLAIM} ${said[0]}`),
      await amend(there, said[1], `${CLAIM} ${said[1]}`),
    ];
    await syncAll(here, there, here);
    expect(here.notes().filter(({ title }) => title === cartDraft().title)).toHaveLength(1);
    expect(here.read(CART)).toContain(`\n${CLAIM} ${said[0]} ${said[1]}\n`);
    expect(isAsGenerated(here.read(CART))).toBe(true);
    await forget(here, "--session", sessions[0].id);
    expect(here.read(CART)).toContain(`\n${CLAIM} ${said[1]}\n`);
    await forget(here, "--session", sessions[1].id);
    expect(here.read(CART)).toBe(before);
  });
});

test("what a forget cuts out of a note or a list does not pass for the person's edit", async () => {
  const box = new Machine();
  const title = `Sign webhooks for the ${WORD} gateway`;
  const {
    notes: [path],
  } = await box.save(title, "Unsigned ones get lost.", { cwd: shopOn(box) });
  const said = "Refunds are sent to the provider within the hour.";
  await distil(box, said, {
    notes: [{ title: "Refunds leave within the hour", body: `${said} Remember: ${title}.`, evidence: [said] }],
    open: [`Check the rule: ${title}`, "Tidy the readme"],
  });
  await forget(box, path.path ?? path);
  expect(filesHolding(box, WORD)).toEqual([]);
  expect(isAsGenerated(box.read("notes/refunds-leave-within-the-hour.md"))).toBe(true);
  expect(readOpenItems(box.notes().find(({ type }) => type === "open-work").text)).toHaveLength(2);
});

test("open work that an agent saved goes with its session, and leaves no empty heading on the page", async () => {
  const box = new Machine();
  await withCartNote(box);
  const session = await distil(box, "Done.", { summary: "Looked around." });
  const args = ["--open-work", "--session", session.id];
  await box.save("Left over", `Finish the ${WORD} gateway.`, { args, cwd: shopOn(box) });
  expect(box.read("projects/shop.md")).toContain("## Open work");
  await forget(box, "--session", session.id);
  expect(filesHolding(box, WORD)).toEqual([]);
  expect(box.read("projects/shop.md")).not.toContain("## Open work");
});

test("a note that another machine forgets leaves its conversation on the machine that has that", async () => {
  const said = `The ${WORD} gateway drops every third webhook unless it is signed.`;
  const [here, there] = await sharing(2, async (first) => {
    const session = new Transcript({ cwd: shopOn(first) })
      .user("Look at the refunds.")
      .assistant(`I am asking ${WORD} for its delivery log. The refunds are in order.`)
      .user("And then?")
      .assistant(said);
    scriptClaude(first, { notes: [{ title: "Sign webhooks", body: said, evidence: [said] }], summary: "Looked." });
    await first.capture(session, "--force");
  });
  await forget(there, "sign-webhooks");
  await syncAll(there, here);
  expect(filesHolding(here, WORD)).toEqual([]);
  expect(await here.json(["search", "--sessions", "refunds in order"])).toHaveLength(1);
  await there.sync();
  expect(await here.sync()).toMatchObject({ pushed: 0, pulled: [] });
});

test("the name of a forgotten list of open work leaves recall's log", async () => {
  const box = new Machine();
  const session = await distil(box, "Done.", { open: ["Tidy the readme"] });
  const name = basename(box.notes().find(({ type }) => type === "open-work").path, ".md");
  await box.hook("session-start", { session_id: randomUUID(), cwd: shopOn(box), source: "startup" });
  await box.idle();
  const logged = async () => JSON.stringify(await box.json(["log"]));
  expect(await logged()).toContain(name);
  await forget(box, "--session", session.id);
  expect(await logged()).not.toContain(name);
});
