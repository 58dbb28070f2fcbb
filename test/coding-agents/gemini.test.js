import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { gemini } from "../../src/coding-agents/gemini/adapter.js";
import { openTranscript, readTranscript } from "../../src/coding-agents/transcript/read.js";
import { geminiCall, geminiChat, geminiPrompt, geminiReply } from "../support/coding-agents.js";
import { Sandbox } from "../support/sandbox.js";
import "../support/seed.js";

function read(entries, box = new Sandbox()) {
  const { events, facts } = readTranscript(openTranscript(box.write(join(box.home, "a.jsonl"), geminiChat(entries))));
  return { events: [...events], facts };
}

const FAILED = "<untrusted_context>\nOutput: 1 failed\nExit Code: 1\nProcess Group PGID: 27\n</untrusted_context>";
const ADDED = "<hook_context>Use &lt;b&gt; tabs.</hook_context>";
const FILES = "\n--- Content from referenced files ---\nContent from @a.txt:\nAlways use tabs.\n--- End of content ---";

test("what hooks and Gemini CLI add is not the person's words", () => {
  const { events } = read([
    geminiPrompt(ADDED),
    geminiPrompt("Here is the user's editor context as a JSON object. This is for your information only.\n{}"),
    geminiPrompt(`${ADDED}\n\nFix @a.txt`, FILES, ADDED),
    geminiPrompt("Please continue."),
    { ...geminiPrompt("Always review with care: the cart"), displayContent: [{ text: "/review the cart" }] },
    geminiPrompt("I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\nAlways"),
  ]);
  expect(events).toMatchObject([
    { kind: "prompt", text: "Fix @a.txt" },
    { kind: "command", name: "/review", args: "the cart" },
    { kind: "shell", command: "ls", byPerson: true },
  ]);
  expect(gemini.payload.translate({ prompt: `${ADDED}\n\nFix @a.txt${FILES}` })).toEqual([{ prompt: "Fix @a.txt" }]);
});

test("a message that is written again counts once, with each call's outcome", () => {
  const call = geminiCall("run_shell_command", { command: "npm test" }, `${FAILED}\n\n${ADDED}`);
  const refused = geminiCall(
    "replace",
    { file_path: "a.js" },
    "[Operation Cancelled] Reason: User denied execution.",
    "cancelled",
  );
  const { events } = read([
    geminiPrompt("Test it"),
    ...[undefined, [{ ...call, status: "scheduled" }], [call], [call, refused]].map((calls) => ({
      ...geminiReply("Looking", calls),
      id: "m",
    })),
    { type: "user", content: call.result },
  ]);
  expect(events.slice(1)).toMatchObject([
    { kind: "reply", text: "Looking" },
    { kind: "shell", command: "npm test", output: "1 failed", failed: true },
    { kind: "rejection", how: "refused", path: "/srv/shop-api/a.js" },
  ]);
});

test("a rewind takes turns back, and a compression repeats none", () => {
  const copy = (text) => ({ type: "gemini", content: [{ text }] });
  const { events, facts } = read([
    ...[geminiPrompt("One"), geminiReply("1"), { ...geminiPrompt("Two"), id: "two" }, geminiReply("2")],
    { $rewindTo: "two" },
    ...[geminiPrompt("The user wants tabs."), copy("Got it."), geminiPrompt("One"), copy("1")],
    geminiPrompt("Three"),
  ]);
  expect(events.filter(({ turn }) => !facts.abandonedTurns.has(turn)).map(({ text }) => text)).toEqual([
    "One",
    "1",
    "Three",
  ]);
});

test("a failed command is both a command and a failure", () => {
  const call = { tool_name: "run_shell_command", tool_input: { command: "npm test" } };
  const errorsOf = (llmContent) =>
    gemini.payload.translate({ ...call, tool_response: { llmContent } }).map(({ error }) => error);
  expect(errorsOf(FAILED)).toEqual([undefined, "1 failed"]);
  expect(errorsOf("Output: Exit Code: 1\nall good\nProcess Group PGID: 27")).toEqual([undefined]);
});

test("an entry of any shape costs nothing but itself", () => {
  const box = new Sandbox();
  const odd = fc.record(
    {
      type: fc.constantFrom("user", "gemini"),
      content: fc.jsonValue(),
      toolCalls: fc.jsonValue(),
      $set: fc.jsonValue(),
    },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(fc.array(odd), (entries) => {
      expect(read([...entries, geminiPrompt("Last")], box).events.at(-1).text).toBe("Last");
    }),
    { numRuns: 50 },
  );
});
