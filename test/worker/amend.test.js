import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, ROOT_CAUSE, Transcript } from "../support/transcript.js";

// @module-tag slow

const DAY = 86_400_000;
const NAME = "sum-cart-totals-in-integer-cents";
const CENTS = `notes/${NAME}.md`;
const [KEPT, STALE, FRESH] = [
  "Adding prices as floats made totals drift by a cent.",
  "Tax is rounded on each line.",
  "Tax is rounded once per invoice.",
];
const FINDING = "I checked the invoice code: tax is rounded once per invoice.";
const amendment = (changes) => cartDraft({ body: `${KEPT} ${FRESH}`, evidence: [FINDING], amends: NAME, ...changes });

async function vaultWithNote(draft = cartDraft({ body: `${KEPT} ${STALE}` }), start = (session) => session) {
  const box = new Sandbox();
  const cwd = box.repository("shop-api");
  const distil = (transcript, ...notes) => {
    scriptClaude(box, { notes });
    return box.capture(transcript, "--force");
  };
  const { notes } = await distil(start(cartSession({ cwd, time: Date.now() - 10 * DAY })), draft);
  const later = (options) => new Transcript({ cwd, ...options }).user("How is tax worked out?").assistant(FINDING);
  const note = (path = notes[0]) => box.notes().find((one) => one.path === path);
  const save = (one, env) => box.run(["save"], { input: JSON.stringify({ notes: [one] }), cwd, env });
  return { box, cwd, distil, later, note, save };
}

const claimOf = ({ text }) => text.split(/^---$|^## /m)[2].trim();

/** The note is as release 0.2.0 wrote and committed it. */
function withoutMark(box) {
  box.write(CENTS, box.read(CENTS).replace(/^generated: .*\n/m, ""));
  const added = box.git(["log", "--diff-filter=A", "--format=%H", "--", CENTS]);
  box.git(["reset", "--soft", added]);
  box.git(["commit", "--all", "--amend", "--no-edit"]);
}

describe("an amendment", () => {
  test("revises the note in place, `why` shows it, and `forget` takes it out", { tags: "quick" }, async () => {
    const { box, distil, later, note } = await vaultWithNote();
    const [before, session] = [note(), later()];
    const title = "Sum cart totals and tax in integer cents";
    await distil(session, amendment({ title, tags: ["tax"], certainty: 2 }));
    expect(box.notes()).toMatchObject([
      { path: CENTS, title, tags: ["money", "tax"], certainty: 2, date: before.date },
    ]);
    expect(claimOf(note())).toBe(`${KEPT} ${FRESH}`);
    expect(note().text.match(/^> .*/gm)).toEqual([`> ${ROOT_CAUSE}`, `> ${FINDING}`]);
    expect(box.git(["status", "--porcelain"])).toBe("");

    const { evidence, amendments } = await box.json(["why", NAME]);
    expect(evidence).toMatchObject([{ quote: ROOT_CAUSE }]);
    expect(amendments).toMatchObject([
      { session_id: session.id, removed: [before.title, STALE], added: [title, FRESH], evidence: [{ turn: 1 }] },
    ]);
    expect((await box.run(["why", NAME])).stdout).toContain(`- ${STALE}\n+ ${title}\n+ ${FRESH}`);

    await box.json(["forget", "--session", session.id, "--yes"]);
    expect(note().text).toBe(before.text);
  });

  test("keeps the sentences that it is not about, and no certainty that it has not earned", async () => {
    const { distil, later, note, save } = await vaultWithNote(
      cartDraft({ body: `${KEPT} ${STALE}`, certainty: 4 }),
      (session) => session.bash("git commit -m x", "[main abc1234] x"),
    );
    expect(note().certainty).toBe(4);
    await distil(later(), amendment({ body: FRESH, certainty: 2 }));
    expect([claimOf(note()), note().certainty]).toEqual([`${KEPT} ${FRESH}`, 2]);
    expect((await save(amendment({ body: FRESH }))).stderr).toContain(`amend the note again with it: ${KEPT}`);
  });

  test("that is forgotten leaves its title in no other session's link", async () => {
    const { box, distil, later } = await vaultWithNote();
    const [first, title] = [later({ time: Date.now() - 5 * DAY }), "Sum cart totals in integer cents, except Zorblax"];
    await distil(first, amendment({ title }));
    await distil(later(), amendment({ title, body: `${KEPT} ${FRESH} Invoices are checked.` }));
    await box.json(["forget", "--session", first.id, "--yes"]);
    expect(box.lines().join("\n")).toContain(`[[${NAME}]]`);
    expect([...box.lines(), box.read("projects/shop-api.md")].join("\n")).not.toContain("Zorblax");
  });

  test("made offline leaves nothing in its summary once another machine forgets the note", async () => {
    const [{ box: here }, there] = [await vaultWithNote(), new Sandbox()];
    const remote = `${here.root}/remote.git`;
    here.git(["init", "--bare", remote], here.root);
    await here.json(["sync", "--remote", remote]);
    there.git(["clone", remote, there.vault], there.root);
    const said = "Zorblax carts are summed in their own ledger currency.";
    scriptClaude(there, { notes: [amendment({ body: `${KEPT} ${STALE} ${said}`, evidence: [said] })], summary: said });
    await there.capture(new Transcript({ cwd: there.repository("shop-api") }).user("Look.").assistant(said), "--force");
    expect(there.lines().join()).toContain(said);
    await here.json(["forget", NAME, "--yes"]);
    for (const box of [here, there, here]) await box.json(["sync"]);
    for (const box of [here, there])
      expect([...box.lines(), box.read("projects/shop-api.md")].join("\n")).not.toContain("Zorblax");
  });

  test("that only adds to an edited note becomes a note of what is new", async () => {
    const { box, distil, later, note } = await vaultWithNote(cartDraft({ body: KEPT }));
    box.write(CENTS, box.read(CENTS).replace(KEPT, `${KEPT} Mine.`));
    const { notes } = await distil(later(), amendment({ body: `${KEPT} Mine. ${FRESH}` }));
    expect([`${note(notes[0]).title}.`, claimOf(note(notes[0]))]).toEqual([FRESH, FRESH]);
  });

  test("revises a note from 0.2.0, which git shows to be unedited", async () => {
    const { box, distil, later, note } = await vaultWithNote();
    withoutMark(box);
    await distil(later(), amendment());
    expect([box.notes().length, claimOf(note())]).toEqual([1, `${KEPT} ${FRESH}`]);
  });

  const edit = (box) => box.write(CENTS, box.read(CENTS).replace("each line", "each row"));
  test.each([
    ["the person edited", edit],
    ["the person retitled", (box) => box.write(CENTS, box.read(CENTS).replace("title: Sum", "title: Add up"))],
    [
      "is from 0.2.0, and whose edit was committed",
      (box) => {
        withoutMark(box);
        edit(box);
        box.git(["commit", "--all", "--message", "Edit"]);
      },
    ],
    [
      "is from 0.2.0, in a history that was started anew",
      (box) => {
        withoutMark(box);
        box.git(["checkout", "--orphan", "anew"]);
        box.git(["commit", "--message", "Start anew"]);
      },
    ],
  ])("becomes a note that conflicts with one that %s", async (_, change) => {
    const { box, distil, later, note } = await vaultWithNote();
    change(box);
    const before = note().text;
    const { notes } = await distil(later(), amendment());
    expect(note().text.replace(/^conflicts-with: .*\n/m, "")).toBe(before);
    expect([claimOf(note(notes[0])), note(notes[0])["conflicts-with"]]).toEqual([`${KEPT} ${FRESH}`, [`[[${NAME}]]`]]);
  });

  test("does not undo a later one, nor bring an invented command", async () => {
    const { distil, later, note } = await vaultWithNote();
    await distil(later(), amendment());
    const invented = await distil(later(), amendment({ body: `${KEPT} Run \`./scripts/round-tax.sh --all\`.` }));
    expect(invented.dropped).toEqual({ "invented detail": 1 });
    await distil(later({ time: Date.now() - 5 * DAY }), amendment({ body: `${KEPT} Tax is not rounded.` }));
    expect(claimOf(note())).toBe(`${KEPT} ${FRESH}`);
  });

  test("of the person's rule needs their words about the change", async () => {
    const said = "From now on, squash every feature branch before merging.";
    const rule = {
      title: "Squash feature branches",
      body: "Squash before merging.",
      type: "decision",
      from_user: true,
    };
    const { cwd, distil, note, save } = await vaultWithNote({ ...rule, evidence: [said] }, (one) => one.user(said));
    const exception = "Hotfix work keeps its commits.";
    const draft = { ...rule, body: `${rule.body} ${exception}`, amends: "squash-feature-branches" };
    const alone = new Transcript({ cwd }).user("Merge it.").assistant(exception);
    await distil(alone, { ...draft, from_user: false, evidence: [exception] });
    await distil(new Transcript({ cwd }).user(said).assistant(exception), { ...draft, evidence: [said, exception] });
    const { stderr } = await save(
      { ...draft, evidence: [exception] },
      { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: alone.id },
    );
    expect(stderr).toContain("was not amended, since it is the user's rule");
    expect(claimOf(note())).toBe(rule.body);

    await distil(new Transcript({ cwd }).user(exception).assistant("Understood."), { ...draft, evidence: [exception] });
    expect([claimOf(note()), note()["stated-by"]]).toEqual([draft.body, "user"]);
  });

  test("is made by `save` too, once, and a wrong name loses nothing", async () => {
    const { box, note, save } = await vaultWithNote();
    expect((await save(amendment())).stdout).toBe(`Amended ${CENTS}\n`);
    const { text } = note();
    await save(amendment());
    expect([note().text, claimOf(note())]).toEqual([text, `${KEPT} ${FRESH}`]);
    const { stderr } = await save(amendment({ title: "Round tax once", amends: "no-such-note" }));
    expect(stderr).toContain("no current note has that name. The draft is in notes/round-tax-once.md");
    expect(box.notes()).toHaveLength(2);
  });
});

test("a confirmation keeps its new detail, until its session is forgotten", async () => {
  const { box, distil, later, note } = await vaultWithNote(cartDraft());
  const [before, session] = [note().text, later()];
  const detail = "Refunds in yen have no minor unit.";
  await distil(session, cartDraft({ body: `${KEPT} ${detail}`, evidence: [FINDING], confirms: NAME }));
  expect(note().text).toContain(`> ${FINDING}\n\nNew detail: ${detail}`);
  await box.json(["forget", "--session", session.id, "--yes"]);
  expect(note().text).toBe(before);
});

test.each([
  ["only read, beside an edit that passed its tests", (session) => session.edit("src/tax.js"), 3],
  ["only read, and the tests passed", (session) => session, 3],
  ["edited, and the tests passed", (session) => session.edit("src/cart.js"), 4],
])("the certainty of a note on a file that was %s", async (_, work, certainty) => {
  const box = new Sandbox();
  scriptClaude(box, { notes: [cartDraft({ certainty: 5, files: ["src/cart.js"] })] });
  const session = new Transcript()
    .user("Why is the total off?")
    .tool("Read", { file_path: "/srv/shop-api/src/cart.js" });
  await box.capture(work(session).bash("npm test", "12 passed").assistant(ROOT_CAUSE), "--force");
  expect(box.notes()).toMatchObject([{ certainty }]);
});

test("a note is superseded on the day of the conversation", async () => {
  const { distil, later, note } = await vaultWithNote();
  const draft = { title: "Round tax once", body: FRESH, evidence: [FINDING], supersedes: NAME };
  const { notes } = await distil(later({ time: Date.now() - 5 * DAY }), draft);
  expect(note()["superseded-on"]).toBe(note(notes[0]).date);
});
