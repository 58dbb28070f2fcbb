import fc from "fast-check";
import { expect, test } from "vitest";
import { tagEscaper } from "../../src/agents/prompt-tags.js";
import { speakersOf } from "../../src/agents/speakers.js";
import { settingsSchema } from "../../src/config/settings.js";
import { restoreTags } from "../../src/llm/restore-tags.js";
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

const textsOf = (build) =>
  partOf(build(new Transcript().user("Go")))
    .passages.slice(1)
    .map(({ text }) => text);
const many = (line) => Array.from({ length: 60 }, (_, at) => line.replace("NAME", `case_${"x".repeat(at)}`)).join("\n");

test.each([
  ["go test -v ./...", "--- PASS: NAME (0.00s)", "--- FAIL: TestTax (0.00s)\n    tax_test.go:9: got 3, want 4", "FAIL"],
  ["pytest -v", "a.py::NAME PASSED [ 10%]", "E   AssertionError: got 3, want 4", "=== 1 failed, 120 passed ==="],
  ["cargo test", "test NAME ... ok", "thread 'tax' panicked at a.rs:9:5:\ngot 3, want 4", "test result: FAILED."],
  ["npx jest", "  ✓ NAME reports 2 errors", "  ● tax\n    TypeError: got 3, want 4", "Tests: 1 failed, 120 passed"],
  ["node --test", "ok 1 - NAME", "not ok 2 - tax\n  error: 'got 3, want 4'", "# fail 1"],
  ["./mvnw test", "[INFO] Downloading NAME", "[ERROR] tax:9 got 3, want 4", "Tests run: 9, Failures: 1, Errors: 0"],
  ["dotnet test", "  Passed A.NAME [1 ms]", "  Error Message:\n  got 3, want 4", "Failed!  - Failed: 1, Passed: 8"],
  ["bundle exec rspec", "  counts NAME", "Failure/Error: got 3, want 4", "121 examples, 1 failure"],
  ["cargo build", "   Compiling NAME v1.0.0", "error[E0308]: got 3, want 4", ""],
  ["npm run lint", "checked NAME", "src/a.ts(3,1): error TS2322: got 3, want 4", ""],
])("%s, piped, has failed, and the failing line is kept from the middle", (command, noise, fault, verdict) => {
  const output = [many(noise), fault, many(noise.replace("NAME", "NAMEz")), verdict].join("\n");
  const [text] = textsOf((session) => session.bash(`${command} 2>&1 | tail -200`, output));
  expect(text).toMatch(/^\$ .*\nFAILED: [\s\S]*got 3, want 4/);
  expect(text.length).toBeLessThan(700);
});

test.each([
  ["npm test | tail", `${many("✓ NAME reports 2 errors")}\nError: logged\n 60 passed\nDuration 2s`, "\nOK: 60 passed"],
  ["cargo test | tail", "test result: ok. 5 passed; 0 failed", "\nOK: test result: ok. 5 passed; 0 failed"],
  ["npm test | tail -1", "Duration 2s", ""],
  ["pytest | tail", "bash: pytest: command not found", "\nFAILED: bash: pytest: command not found"],
  ["git commit -m x | cat", "[main 1a2b3c4] Fix 2 failed tests\n 1 file", "\nOK: [main 1a2b3c4] Fix 2 failed tests"],
  ["git commit -m x | cat", "nothing to commit, working tree clean", "\nFAILED: nothing to commit, working tree clean"],
  ["gh run view --log | tail", "FAIL cart\nerror: x", ""],
  ["python manage.py migrate 2>&1 | tail", "KeyError: 'URL'", "\nFAILED: KeyError: 'URL'"],
  ["node server.js | head", "Error: Cannot find module 'pg'", "\nFAILED: Error: Cannot find module 'pg'"],
  ["./deploy.sh; echo done", "fatal: permission denied", "\nFAILED: fatal: permission denied"],
  ["uvx tool | tail", "bash: uvx: command not found", "\nFAILED: bash: uvx: command not found"],
  ["node dump.js | head", "error: null,\nthrow new TypeError('x');\n0 errors", ""],
  ["ls && npm test", "3 passed", "\nOK: 3 passed"],
])("the result of %s is only what its output shows", (command, output, result) => {
  const part = partOf(new Transcript().bash(command, output));
  expect(part.passages.map(({ text }) => text)).toEqual([`$ ${command}${result}`]);
  expect(part.testsPass || part.committed).toBe(result.includes("OK"));
});

test("a loop shows each fault once, and its end", () => {
  const [unused, typed] = ["a.py:3:1: F401 unused import", "a.py:8:1: E711 comparison to None"];
  const texts = textsOf((session) =>
    session
      .bash("ruff check", unused, true)
      .edit("a.py", "b.py", "a.py")
      .bash("ruff check", unused.replace("3", "4"), true)
      .bash("ruff check", `${unused}\n${typed}`, true)
      .bash("ruff check")
      .bash("make")
      .bash("ruff check"),
  );
  expect(texts).toEqual([
    `$ ruff check\nFAILED: ${unused}`,
    "Edited a.py, b.py",
    "$ ruff check\nFAILED: as before",
    `$ ruff check\nFAILED: ${typed}`,
    "$ ruff check",
    "$ make",
  ]);
});

test("a plan is read once, in its last form, after what was dropped from it", () => {
  const [kept, dropped] = ["Queue the invoices in Postgres.", "Or else send them from Redis."];
  const write = (content) => ["Write", { file_path: "/srv/shop-api/plan.md", content }];
  const texts = textsOf((session) =>
    session
      .tool(...write(`${kept}\n${dropped}`))
      .tool(...write(kept))
      .tool("ExitPlanMode", { plan: kept }),
  );
  expect(texts).toEqual([`Edited plan.md:\n[…]\n${dropped}`, "Edited plan.md:\n[…]", kept]);
});

test("a finding, a reason and an offer are kept, and a mere next step is not", () => {
  const texts = textsOf((session) =>
    session
      .assistant("Let me look at the cart.")
      .edit("a.js")
      .assistant("The key ignores the locale. Now let me fix it:")
      .edit("b.js")
      .assistant("I'll pin it, since version 3 drops Node 18.")
      .edit("c.js")
      .assistant("I'll drop the table next.")
      .user("yes"),
  );
  expect(texts.filter((text) => !text.startsWith("Edited"))).toEqual([
    "The key ignores the locale.",
    "I'll pin it, since version 3 drops Node 18.",
    "I'll drop the table next.",
    "yes",
  ]);
});

test("a list of what was done is shortened, and a list of options or the person's own is not", () => {
  const list = "- Added a\n- Added b\n- Added c\n- Refunds are not covered";
  const code = `\`\`\`js\n${many("NAME();")}\n\`\`\``;
  const texts = textsOf((session) =>
    session.assistant(list).user(`${list}\n${code}`).edit("a.js").assistant(`${list}\n${code}\nEnd`),
  );
  expect(texts.slice(0, 2)).toEqual([list, `${list}\n${code}`]);
  expect(texts[3]).toMatch(/^- Added a\n- Refunds are not covered\n\[…\]\n```js\n[^`]{1,130}\[…\]\n```\nEnd$/);
});

test("a rejected call is shown before what the person said, and is not their word", () => {
  const refusal = "The user doesn't want to proceed with this tool use.";
  const { passages } = partOf(
    new Transcript()
      .bash(`npm publish --token ${GITHUB_TOKEN}`, `${refusal} the user said:\nCI publishes for us`, true)
      .tool("Edit", { file_path: "/srv/shop-api/gen.js" }, refusal, true)
      .tool("Write", { file_path: "/home/me/diary.md" }, refusal, true)
      .tool("ExitPlanMode", { plan: "Approved for a fresh session" }, refusal, true)
      .bash("make all", "[Request interrupted by user for tool use]", true)
      .bash("rm -r x", "Permission to use Bash has been denied.", true),
  );
  expect(passages.map(({ speaker, text }) => `${speaker}: ${text}`)).toEqual([
    "tool: Rejected by the user: $ npm publish --token [REDACTED]",
    "user: CI publishes for us",
    "tool: Rejected by the user: Edit gen.js",
    "tool: Rejected by the user: Write",
    "tool: Interrupted by the user: $ make all",
    "tool: Not permitted: $ rm -r x",
  ]);
  expect(speakersOf(passages).typedIn("npm publish --token")).toBeUndefined();
});

test("property: no text can forge a tag, and a model's copy of it is the text again", () => {
  const contained = tagEscaper("user", "session");
  const piece = fc.constantFrom("<session-id>", "/home/<user>/", "</USER>", '< session a="1">', "‹mot›", "a < b", " ");
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join("");
      expect(contained(text)).not.toMatch(/<\s*\/?\s*(?:user|session)[\s>]/i);
      expect(restoreTags({ notes: [{ body: contained(text), certainty: 2 }] })).toEqual({
        notes: [{ body: text, certainty: 2 }],
      });
    }),
  );
  expect(contained("<session-id>")).toBe("<session-id>");
});
