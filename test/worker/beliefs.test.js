import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, ROOT_CAUSE, Transcript } from "../support/transcript.js";

// @module-tag slow

const DAY = 86_400_000;
const CENTS = "notes/sum-cart-totals-in-integer-cents.md";

/** A vault with the cart note, written ten days ago. */
async function vaultWithNote(draft = cartDraft()) {
  const box = new Sandbox();
  const cwd = box.repository("shop-api");
  const distil = (transcript, ...notes) => {
    scriptClaude(box, { notes });
    return box.capture(transcript, "--force");
  };
  const first = cartSession({ cwd, time: Date.now() - 10 * DAY });
  await distil(first, draft);
  const saying = (text, options) => new Transcript({ cwd, ...options }).user(text).assistant("Understood.");
  return { box, cwd, first, distil, saying, note: (path) => box.notes().find((note) => note.path === path) };
}

describe("a later session that confirms a note", () => {
  test("adds its evidence, and only the certainty that it earns, and no duplicate", { tags: "quick" }, async () => {
    const { box, cwd, distil, note } = await vaultWithNote();
    const shipped = () => cartSession({ cwd }).bash("npm test", "12 passed");
    const sessions = [cartSession({ cwd }), shipped(), shipped()];
    const certainties = [];
    for (const session of sessions) {
      expect(await distil(session, cartDraft({ certainty: 5 }))).toMatchObject({ notes: [], confirmed: [CENTS] });
      certainties.push(note(CENTS).certainty);
    }
    expect(certainties).toEqual([3, 4, 5]);
    expect(box.notes()).toHaveLength(1);
    expect(note(CENTS)["confirmed-by"]).toEqual(sessions.map(({ id }) => id));
    expect(note(CENTS).text.split(`> ${ROOT_CAUSE}`)).toHaveLength(5);
    expect(box.git(["status", "--porcelain"])).toBe("");
  });

  test("may say so in other words, and `why` finds them in that session", async () => {
    const { box, distil, saying, note } = await vaultWithNote();
    const said = "The refund screen drifted too until we moved it to whole cents.";
    const draft = { title: "Cents keep totals exact", body: "Seen on refunds.", evidence: [said] };
    const session = saying(said);
    await distil(session, { ...draft, confirms: "sum-cart-totals-in-integer-cents" });
    expect(box.notes()).toHaveLength(1);
    expect(note(CENTS).text).toMatch(new RegExp(`Confirmed on [\\d-]+\\..*\n\n> ${said}\n\n## Related`));
    const { evidence } = await box.json(["why", CENTS]);
    expect(evidence.map(({ quote, turn }) => [quote, turn !== null])).toEqual([
      [ROOT_CAUSE, true],
      [said, true],
    ]);
  });

  test.each([
    ["an invented quote", { evidence: ["Nobody ever said these words in the session."] }, 1],
    ["another subject", { title: "Deploy on Tuesdays", body: "Support is staffed then." }, 2],
    ["the opposite", { title: "Never sum cart totals in integer cents" }, 2],
  ])("counts for nothing with %s", async (_, changes, notes) => {
    const { box, cwd, distil, note } = await vaultWithNote();
    await distil(cartSession({ cwd }), cartDraft({ confirms: "sum-cart-totals-in-integer-cents", ...changes }));
    expect(note(CENTS).certainty).toBe(3);
    expect(box.notes()).toHaveLength(notes);
  });

  test("writes the note anew when the first is archived", async () => {
    const { box, cwd, distil } = await vaultWithNote();
    await box.json(["review", CENTS, "--archive"]);
    const { notes } = await distil(cartSession({ cwd }), cartDraft());
    expect(notes).toEqual(["notes/sum-cart-totals-in-integer-cents-2.md"]);
  });

  test("counts once, and a note's own session never", async () => {
    const { box, cwd, first, distil, note } = await vaultWithNote();
    const second = cartSession({ cwd });
    await distil(second, cartDraft());
    const before = note(CENTS).text;
    for (const session of [first, second]) {
      await distil(session.user("Once more.").assistant(ROOT_CAUSE), cartDraft());
      await box.capture(session, "--redo");
    }
    expect(note(CENTS).text).toBe(before);
  });

  test("is no confirmation when the agent only repeats what recall gave it", async () => {
    const { box, cwd, distil, note } = await vaultWithNote();
    const session = cartSession({ cwd });
    const { stdout } = await box.hook("prompt", {
      session_id: session.id,
      cwd,
      prompt: "sum cart totals in integer cents",
    });
    expect(stdout).toContain("Sum cart totals");
    await box.idle();
    expect(await distil(session, cartDraft())).toMatchObject({ notes: [], confirmed: [] });
    expect(note(CENTS).certainty).toBe(3);
  });
});

describe("a session that disagrees with a note", () => {
  const said = "We sum cart totals with the decimal library from today.";
  const decimal = {
    title: "Use the decimal library for totals",
    body: "It handles three-digit currencies.",
    evidence: [said],
  };
  const DECIMAL = "notes/use-the-decimal-library-for-totals.md";

  test("supersedes it, and the old note says so", { tags: "quick" }, async () => {
    const { distil, saying, note } = await vaultWithNote();
    const before = note(CENTS).text;
    await distil(saying(said), { ...decimal, supersedes: "sum-cart-totals-in-integer-cents" });
    expect(note(DECIMAL).supersedes).toBe("[[sum-cart-totals-in-integer-cents]]");
    expect(note(CENTS)["superseded-by"]).toBe("[[use-the-decimal-library-for-totals]]");
    expect(note(CENTS).text.replace(/^superseded-(?:by|on): .*\n/gm, "")).toBe(before);
  });

  test.each([
    ["the model says that it is not settled", "conflicts_with", {}],
    ["the session is older than the note", "supersedes", { time: Date.now() - 20 * DAY }],
  ])("flags both when %s, and recall says so", async (_, field, options) => {
    const { box, cwd, distil, saying, note } = await vaultWithNote();
    await distil(saying(said, options), { ...decimal, [field]: "sum-cart-totals-in-integer-cents" });
    expect(note(DECIMAL)["conflicts-with"]).toEqual(["[[sum-cart-totals-in-integer-cents]]"]);
    expect(note(CENTS)["conflicts-with"]).toEqual(["[[use-the-decimal-library-for-totals]]"]);
    expect(note(CENTS)["superseded-by"]).toBeUndefined();
    const { text } = await box.json(["recall", "sum cart totals in integer cents"], { cwd });
    expect(text).toContain("conflicts with use-the-decimal-library-for-totals");
  });

  test.each([
    ["Cache prices for 60 seconds", "Cache prices for 300 seconds", true],
    ["Retry failed webhooks", "Never retry failed webhooks", true],
    ["Always squash feature branches", "Do not squash feature branches", true],
    ["Cache prices for 60 seconds", "Cache avatars for 300 seconds", false],
    ["Orders v1 needs a token", "Orders v2 needs a token", false],
  ])("flags %j against %j without being told: %s", async (earlier, later, isFlagged) => {
    const { box, distil, saying } = await vaultWithNote(cartDraft({ title: earlier, body: `${earlier}.` }));
    await distil(saying(`${later}, please.`), { title: later, body: `${later}.`, evidence: [later] });
    expect(box.notes().map((note) => "conflicts-with" in note)).toEqual([isFlagged, isFlagged]);
  });

  const marksOf = (box) =>
    box
      .notes()
      .toSorted((a, b) => new Date(a.date) - new Date(b.date))
      .map((note) => ["superseded-by", "conflicts-with", "confirmed-by"].filter((mark) => mark in note).join());
  const [SUPERSEDED, FLAGGED, APART, CONFIRMED] = [
    ["superseded-by", ""],
    ["conflicts-with", "conflicts-with"],
    ["", ""],
    ["confirmed-by"],
  ];

  test.each([
    ["store sessions in Redis", "store sessions in Postgres instead of Redis", SUPERSEDED],
    ["indent the code with tabs", "indent the code with spaces rather than tabs", SUPERSEDED],
    ["send the invoice emails weekly", "send the invoice emails daily, not weekly", SUPERSEDED],
    ["queue jobs in SQS instead of Kafka", "queue jobs in Kafka instead of SQS", SUPERSEDED],
    ["store sessions in Postgres instead of Redis", "store sessions in Redis", FLAGGED],
    ["install the packages with pnpm", "install the packages with yarn", FLAGGED],
    ["store sessions in Redis", "store test sessions in memory instead of Redis", FLAGGED],
    ["send invoice emails", "make staging not send invoice emails", APART],
    ["store sessions in Redis", "store sessions in DynamoDB instead of Redis", SUPERSEDED],
    ["store sessions in Redis", "not store sessions in Redis", FLAGGED],
    ["store sessions in Redis", "store sessions in memory instead of Redis in tests", APART],
    ["deploy the billing service with Docker", "deploy the billing service without Docker", FLAGGED],
    ["cache product prices in Redis", "store sessions in Postgres instead of Redis", APART],
    ["store sessions in Postgres", "store sessions in Postgres instead of Redis", CONFIRMED],
    ["store sessions in Postgres instead of Redis", "store sessions in Postgres rather than Redis", CONFIRMED],
  ])("with no model, %j and then %j leave %j", async (earlier, later, marks) => {
    const box = new Sandbox({ llm_backend: "offline" });
    const cwd = box.repository("shop-api");
    for (const [choice, days] of [
      [earlier, 10],
      [later, 1],
    ]) {
      const words = `We decided to ${choice}, because it suits us.`;
      await box.capture(
        new Transcript({ cwd, time: Date.now() - days * DAY }).user(words).assistant("Fine."),
        "--force",
      );
    }
    expect(marksOf(box)).toEqual(marks);
  });

  test.each([
    ["in its title", { title: "Queue the jobs in Kafka instead of RabbitMQ" }, FLAGGED],
    ["in its body", { title: "Queue the jobs in Kafka" }, FLAGGED],
    [
      "and calls it a confirmation",
      { title: "Queue the jobs in Kafka", confirms: "queue-the-jobs-in-rabbitmq" },
      FLAGGED,
    ],
  ])("is no confirmation when a model reverses the note %s", async (_, draft, marks) => {
    const body = (broker) => `We queue the background jobs in ${broker}, so that a restart loses none.`;
    const { box, distil, saying } = await vaultWithNote(
      cartDraft({ title: "Queue the jobs in RabbitMQ", body: body("RabbitMQ") }),
    );
    const reversal = body("Kafka instead of RabbitMQ");
    await distil(saying(reversal), { ...draft, body: reversal, evidence: [reversal] });
    expect(marksOf(box)).toEqual(marks);
  });

  test("supersedes the note that the model names, though a sibling looks like the new one", async () => {
    const gzip = (verb, gateway) => ({
      title: `${verb} gzip compression on the ${gateway} gateway`,
      body: "Gzip compression on the API gateway and the admin gateway changes the latency of large payloads.",
    });
    const { box, distil, saying, note } = await vaultWithNote(cartDraft(gzip("Enable", "API")));
    await box.json(["save"], { input: JSON.stringify({ notes: [gzip("Enable", "admin")] }) });
    const supersedes = "enable-gzip-compression-on-the-api-gateway";
    const { confirmed } = await distil(saying(said), { ...gzip("Turn", "admin"), evidence: [said], supersedes });
    expect([confirmed, "superseded-by" in note(`notes/${supersedes}.md`)]).toEqual([[], true]);
  });

  test.each([
    ["is still there", () => {}],
    ["lies in the trash", (box) => box.json(["trash", CENTS])],
  ])("can go back to a superseded note's very words, when that %s", async (_, meanwhile) => {
    const { box, cwd, distil, saying } = await vaultWithNote();
    await distil(saying(said, { time: Date.now() - 5 * DAY }), { ...decimal, supersedes: CENTS });
    await meanwhile(box);
    const { notes } = await distil(cartSession({ cwd, time: Date.now() - DAY }), cartDraft());
    expect(notes).toEqual([CENTS.replace(".md", "-2.md")]);
    expect((await box.json(["recall", "sum cart totals in integer cents"], { cwd })).text).toContain(notes[0]);
  });

  test("flags nothing where a figure only numbers two unrelated things", async () => {
    const { box, distil, saying } = await vaultWithNote(cartDraft({ title: "Migration 12 failed" }));
    const body = "The disk of the staging replica was full.";
    await distil(saying(body), { title: "Migration 40 failed", body, evidence: [body] });
    expect(box.notes().map((note) => "conflicts-with" in note)).toEqual([false, false]);
  });

  test("lifts the flags once a later session overturns one side", async () => {
    const { box, distil, saying } = await vaultWithNote();
    await distil(saying(said), { ...decimal, conflicts_with: "sum-cart-totals-in-integer-cents" });
    const last = "Drop the decimal package, it is unmaintained.";
    await distil(saying(last), {
      title: "Drop the decimal package",
      body: last,
      evidence: [last],
      supersedes: DECIMAL,
    });
    expect(box.notes().map((note) => "conflicts-with" in note)).toEqual([false, false, false]);
    expect(box.git(["status", "--porcelain"])).toBe("");
  });
});
