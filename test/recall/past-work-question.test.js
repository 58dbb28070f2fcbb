import fc from "fast-check";
import { expect, test } from "vitest";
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
  `${"Refactor the parser. ".repeat(30)}What did I do last week?`,
])("%j is no such question", async (prompt) => {
  expect(await read(prompt)).toBeUndefined();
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
