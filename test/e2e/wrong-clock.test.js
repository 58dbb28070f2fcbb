import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { isWaiting } from "../../src/core/time.js";
import { emptyTombstone } from "../../src/forget/write-tombstone.js";
import { noteClock } from "../../src/queue/clock.js";
import { marksOf } from "../../src/vault/text-marks.js";
import { Forgotten } from "../../src/vault/tombstones.js";
import { DAY, setClock, YEAR } from "../support/clock.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, ROOT_CAUSE } from "../support/transcript.js";

// @module-tag slow

async function installed(shiftMs = 0) {
  const box = new Sandbox({ sweep_idle_minutes: 0 });
  const calls = scriptClaude(box, { notes: [] });
  setClock(box, shiftMs);
  await box.install();
  return { box, calls };
}

async function startSession(box) {
  await box.hook("session-start", { session_id: "next", cwd: box.home });
  await box.idle();
}

const sessionAt = (shiftMs, options) => cartSession({ time: Date.now() + shiftMs, ...options });

describe("the clock that ages things", { tags: "quick" }, () => {
  const START = Date.UTC(2030, 0, 1);
  afterEach(() => vi.useRealTimers());

  /** The clock after readings on each of these days. */
  function after(...days) {
    const { root } = new Sandbox();
    vi.useFakeTimers({ toFake: ["Date"] });
    return days.map((day) => vi.setSystemTime(START + day * DAY) && noteClock({ state: root, data: root })).at(-1);
  }

  test.each([
    ["follows everyday use", [0, 1, 4, 8], 8],
    ["waits after a long absence", [0, 400, 403], 0],
    ["believes it after a week", [0, 400, 403, 407], 407],
    ["believes someone who comes every fortnight", [0, 14, 28], 28],
    ["ignores a jump that ends", [0, 1800, 1803, 3], 3],
    ["does not add up two jumps", [0, 400, 1800], 0],
    ["does not take a jump for the end of a holiday", [0, 20, 1800], 0],
    ["does not add up the same jump twice", [0, 1800, 1, 1808], 1],
  ])("%s", (_, days, age) => {
    expect(after(...days).ageOf(START)).toBe(age * DAY);
  });

  test("what was dated while it was behind is no older for that, and what is really old still is", () => {
    const { ageOf } = after(0, -3000, -2999, 2);
    expect([-3000, -2999, -500].map((day) => ageOf(START + day * DAY) / DAY)).toEqual([2, 2, 502]);
  });

  test("a wait that a clock ahead has set is over", () => {
    const waits = [-1000, 30_000, 2 * 60_000, YEAR].map((left) => isWaiting(Date.now() + left, 60_000));
    expect(waits).toEqual([false, true, false, false]);
  });
});

test("a clock years ahead, then years behind, then right, deletes nothing", async () => {
  const { box } = await installed();
  const kept = () => ["conversations", "sessions", "recall"].flatMap((name) => filesUnder(join(box.state, name)));
  await box.endSession(cartSession());
  box.write(join(box.state, "recall/told.jsonl"), "");
  for (const shift of [5 * YEAR, -8 * YEAR, 0]) {
    const before = kept();
    setClock(box, shift);
    await startSession(box);
    await box.endSession(sessionAt(shift));
    expect(kept()).toEqual(expect.arrayContaining(before));
  }
  expect(filesUnder(join(box.state, "conversations"))).toHaveLength(4);
});

test.each([
  ["pauses", [5 * YEAR, 0, 0]],
  ["talks", [0, -8 * YEAR, 0]],
  ["resumes", [0, 0, 5 * YEAR]],
])("a pause holds, and ends, though the clock is wrong when the user %s", async (_, [atPause, during, atResume]) => {
  const { box, calls } = await installed();
  const session = cartSession();
  box.store(session);
  setClock(box, atPause);
  await box.json(["pause"]);
  session.time = Date.now() + during - 1000;
  box.store(session.user("Off the record"));
  setClock(box, atResume);
  await box.json(["resume"]);
  setClock(box, 0);
  session.time = Date.now();

  await box.endSession(session.user("On the record"));
  expect(calls().map(({ prompt }) => prompt.match(/O\w+ the record|off by a cent\./g).slice(-2))).toEqual([
    ["off by a cent.", "On the record"],
  ]);
});

test("a session under MEMENTO_DISABLE stays out though it ended with the clock behind", async () => {
  const { box, calls } = await installed();
  setClock(box, -8 * YEAR);
  await box.endSession(cartSession(), { env: { MEMENTO_DISABLE: "1" } });
  setClock(box, 0);
  await startSession(box);
  expect([box.lines(), calls()]).toEqual([[], []]);
});

test("an install and a failure with the clock ahead hold up neither the sweep nor the retry", async () => {
  const { box } = await installed(5 * YEAR);
  scriptClaude(box, { stdout: "overloaded", code: 1 });
  await box.endSession(cartSession());
  scriptClaude(box, { notes: [cartDraft()] });
  setClock(box, 0);
  box.store(cartSession());
  await startSession(box);
  expect([box.lines().length, box.notes().length]).toEqual([2, 1]);
  expect((await box.json(["status"])).queue.pending).toBe(0);
});

test("an install with the clock behind does not sweep up the history before it", async () => {
  const box = new Sandbox({ sweep_idle_minutes: 0 });
  const calls = scriptClaude(box, { notes: [] });
  box.store(cartSession());
  setClock(box, -8 * YEAR);
  await box.install();
  setClock(box, 0);
  await startSession(box);
  expect([box.lines(), calls()]).toEqual([[], []]);
});

test("a project forgotten with the clock ahead is captured again afterwards", async () => {
  const { box } = await installed();
  await box.endSession(cartSession());
  setClock(box, 5 * YEAR);
  await box.json(["forget", "--project", "shop-api", "--yes"]);
  setClock(box, 0);
  await startSession(box);
  const later = sessionAt(0);
  await box.endSession(later);
  expect(box.lines()).toEqual([expect.stringContaining(later.id)]);
});

test("what was said with the clock ahead can be forgotten", { tags: "quick" }, () => {
  const passages = marksOf([ROOT_CAUSE]);
  const forgotten = new Forgotten([{ ...emptyTombstone("note", Date.now()), passages }]);
  const isKept = (shift) => forgotten.censor(ROOT_CAUSE, Date.now() + shift) === ROOT_CAUSE;
  expect([-DAY, 60_000, 5 * YEAR].map(isKept)).toEqual([false, true, false]);
});

test("a change of time zone doubles no line", async () => {
  const { box } = await installed();
  const session = cartSession();
  await box.endSession(session, { env: { TZ: "Pacific/Kiritimati" } });
  await box.endSession(session.user("And the tax?"), { env: { TZ: "Pacific/Pago_Pago" } });
  expect(box.lines()).toEqual([expect.stringContaining("2 exchanges")]);
  expect(box.read("projects/shop-api.md").split(session.id)).toHaveLength(2);
});
