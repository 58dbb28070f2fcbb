import fc from "fast-check";
import { expect, test } from "vitest";
import { localDay } from "../../src/core/time.js";
import { startOf } from "../../src/notes/selection.js";
import { loadPastWork } from "../../src/recall/timeline/on-demand.js";
import { pastWorkQuestion } from "../../src/recall/timeline/question.js";
import "../support/seed.js";

/** It is a Wednesday. */
const NOW = new Date(2026, 2, 11, 9).getTime();

async function read(prompt) {
  const question = (await loadPastWork(prompt)) && pastWorkQuestion(prompt, NOW);
  if (!question) return undefined;
  const { days, isAboutHere, project } = question;
  const period = days ? `${days.first.slice(5)} ${days.last.slice(5)}` : "stand-up";
  return [period, isAboutHere && "here", project].filter(Boolean).join(" ");
}

test.each([
  ["What did I do last week?", "03-02 03-08"],
  ["what were we working on yesterday", "03-10 03-10 here"],
  ["write my standup", "stand-up"],
  ["Hey Claude, can you draft my stand-up for today please?", "stand-up"],
  ["what should I say at standup?", "stand-up"],
  ["I forgot what I worked on. Remind me what I did on Friday", "03-06 03-06"],
  ["What have I been working on since Monday?", "03-09 03-11"],
  ["what’ve we shipped this week in this repo?", "03-09 03-11 here"],
  ["What did I get done on shop-api in the last 3 days?", "03-08 03-11 shop-api"],
  ["what did I work on in shop-api yesterday", "03-10 03-10 shop-api"],
  ["Summarise my week", "03-04 03-11"],
  ["give me a quick recap of last week's work", "03-02 03-08"],
  ["Yesterday, what did I do?", "03-10 03-10"],
  ["what did I do yesterday for my standup", "03-10 03-10"],
  ["where did we leave off yesterday?", "03-10 03-10 here"],
  ["what did I do last month", "02-01 02-28"],
  ["what was I doing two days ago?", "03-09 03-09"],
  ["What did I do today, and what is still open?", "03-11 03-11"],
  ["which projects did I work on last week, briefly?", "03-02 03-08"],
  ["I need a summary of what I did this week for my manager", "03-09 03-11"],
  ["what did I do on 2026-02-03?", "02-03 02-03"],
  ["what did I do yesterday and today", "03-10 03-11"],
  ["Draft a standup based on what I did yesterday", "03-10 03-10"],
  ["write my weekly update", "03-04 03-11"],
  ["What have I been working on?", "03-04 03-11"],
  ["remind me what we've been doing in this repo", "03-04 03-11 here"],
  ["what did we do last time?", "stand-up here"],
  ["recap our last session", "stand-up"],
  ["what was I working on?", "stand-up"],
  ["what did I do over the last couple days?", "03-09 03-11"],
  ["what did I do in the past couple of weeks", "02-25 03-11"],
  ["what did I do a couple of days ago", "03-09 03-09"],
  ["what did I do in December?", "12-01 12-31"],
  ["what did I do in March?", "03-01 03-11"],
])("%j asks about %s", async (prompt, expected) => {
  expect(await read(prompt)).toBe(expected);
});

test.each([
  "the test that failed last week",
  "fix the bug I introduced yesterday",
  "what did I do wrong yesterday?",
  "what did we do about the cache last week?",
  "what did I do?",
  "what did you do to the config",
  "what should I do today?",
  "what do I do today?",
  "what do we ship this week",
  "what are we working on today",
  "write a standup bot for Slack",
  "move the standup to Friday",
  "list the orders from last week",
  "summarize this file",
  "what happened to the build yesterday?",
  'add a test for "What did I do last week?"',
  "Here is the log:\n> what did I do yesterday?\nwhy is it ignored",
  "what does `what did I do today` return",
  "revert what I did yesterday",
  "what broke last night?",
  "what have I been doing wrong?",
  "what have you been doing?",
  "what did we do last time the build broke?",
  "I have been working on the parser, what is next?",
  `${"Refactor the parser. ".repeat(30)}What did I do last week?`,
])("%j is no such question", async (prompt) => {
  expect(await read(prompt)).toBeUndefined();
});

test.each([
  ["Monday", "2026-03-09", "2026-03-09"],
  ["last friday", "2026-03-06", "2026-03-06"],
  ["last week", "2026-03-02", "2026-03-08"],
  ["february", "2026-02-01", "2026-02-28"],
  ["3 days ago", "2026-03-08", "2026-03-08"],
])("--since and --until read %j as a prompt does", (typed, first, last) => {
  expect([startOf(typed, NOW), startOf(typed, NOW, "last")].map(localDay)).toEqual([first, last]);
});

test("any mix of its own words gives no question, or real days in order", () => {
  const words =
    'what did I we do on last past the 999 0 days week month since Monday ago my standup write for ? , "'.split(" ");
  const prompts = fc.tuple(
    fc.constantFrom("what did I do ", "recap ", ""),
    fc.array(fc.constantFrom(...words), { maxLength: 4 }),
  );
  fc.assert(
    fc.property(prompts, ([opening, rest]) => {
      const { first = "2026-03-11", last = first } = pastWorkQuestion(opening + rest.join(" "), NOW)?.days ?? {};
      return /^\d{4}-\d\d-\d\d$/.test(first) && first <= last && last <= "2026-03-11";
    }),
    { numRuns: 3000 },
  );
});
