import fc from "fast-check";
import { expect, test } from "vitest";
import { settingsSchema } from "../../src/config/settings.js";
import { buildDigest } from "../../src/triage/digest.js";
import { parse } from "../support/events.js";
import { GITHUB_TOKEN, SECRET_TRACE } from "../support/secrets.js";
import { Transcript } from "../support/transcript.js";

const digestOf = (events, settings = {}) => [
  ...buildDigest(events, { settings: settingsSchema.parse(settings), root: "/srv/shop-api" }),
];
const partOf = (session) => digestOf(parse(session).events)[0];

test("holds the talk, the edits, failures and proof, and no file contents", () => {
  const part = partOf(
    new Transcript()
      .user("Fix it")
      .tool("Read", { file_path: "/srv/shop-api/src/a.js" }, "SOURCE")
      .bash("cat .env", "CONTENTS")
      .bash("node dump.js", "ROWS")
      .bash("npm test", "expected 1", true)
      .edit("src/b.js")
      .tool("Write", { file_path: "/srv/shop-api/plan.md", content: "Queue first." })
      .bash("npm test", "3 passed"),
  );

  expect(part.passages.map(({ text }) => text)).toEqual([
    "Fix it",
    "$ node dump.js",
    "$ npm test\nFAILED: expected 1",
    "Edited src/b.js",
    "Edited plan.md:\nQueue first.",
    "$ npm test\nOK: 3 passed",
  ]);
  expect(part).toMatchObject({ files: ["src/a.js", "src/b.js", "plan.md"], testsPass: true, committed: false });
});

test.each([
  ["tests that failed last", (session) => session.bash("npm test").bash("npm test", "", true)],
  ["a failure behind a pipe", (session) => session.bash("go test ./... | tail", "--- FAIL: TestCart")],
  ["a command that only names a test runner", (session) => session.bash("echo pytest; npm install jest")],
  ["tests that passed before the edit", (session) => session.bash("npm test").edit("a.js")],
  ["a commit that failed", (session) => session.bash("git commit -m x", "", true)],
  ["a claim", (session) => session.assistant("All tests pass and I committed.")],
])("no proof: %s", (_what, build) => {
  expect(partOf(build(new Transcript().user("Go")))).toMatchObject({ testsPass: false, committed: false });
});

test("a secret at the place of a cut leaves no half", () => {
  const session = new Transcript().user("Go");
  for (let pad = 260; pad < 360; pad += 7)
    session.bash(
      `run ${"x".repeat(pad)} ${GITHUB_TOKEN}`,
      `${"y".repeat(pad)} ${GITHUB_TOKEN} ${"z".repeat(900)}`,
      true,
    );
  expect(JSON.stringify(partOf(session))).not.toMatch(SECRET_TRACE);
});

test("property: parts are bounded and well-formed, and together hold every word", () => {
  const message = fc
    .tuple(fc.constantFrom("word ", "語", "🙂", "👩‍👩‍👧", "Line.\n"), fc.integer({ min: 1, max: 2500 }))
    .map(([unit, count]) => unit.repeat(count));
  const squeezed = (texts) => texts.join("").replace(/\s/g, "");
  fc.assert(
    fc.property(fc.array(message, { minLength: 1, maxLength: 6 }), (texts) => {
      const parts = digestOf(
        texts.map((text, index) => ({ kind: index % 2 ? "reply" : "prompt", text, time: index })),
        { digest_part_chars: 4000 },
      );
      const pieces = parts.map(({ passages }) => passages.map(({ text }) => text));
      expect(pieces.every((part) => part.length > 0 && part.join("").length <= 4000)).toBe(true);
      expect(pieces.flat().every((text) => text.isWellFormed() && !/^\u200d|\u200d$/.test(text))).toBe(true);
      expect(squeezed(pieces.flat())).toBe(squeezed(texts));
    }),
    { numRuns: 40 },
  );
});

test("a save and its report are left out, and the work after them is not", () => {
  const session = new Transcript()
    .user("Go")
    .bash("memento save <<< '{}'")
    .assistant("Saved a note.")
    .bash("git commit -m x", "1 file")
    .assistant("The cause.");
  expect(partOf(session).passages.map(({ text }) => text)).toEqual([
    "Go",
    "$ git commit -m x\nOK: 1 file",
    "The cause.",
  ]);
});
