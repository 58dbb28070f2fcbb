import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../../src/core/limits.js";
import { parse, scratchFolder, textsOf } from "../../support/events.js";
import { Transcript } from "../../support/transcript.js";

const talk = (...prompts) =>
  prompts.reduce((session, prompt) => session.user(prompt).assistant(`Re: ${prompt}`), new Transcript());

test("an exchange is what the person typed, and nothing else in their role", () => {
  const session = new Transcript()
    .user([
      { type: "text", text: "<ide_opened_file>a.js</ide_opened_file>" },
      { type: "text", text: "First <system-reminder>x</system-reminder>" },
    ])
    .tool("Read", { file_path: "/a.js" })
    .user("Skill body", { isMeta: true })
    .user("Summary", { isCompactSummary: true })
    .user("From a timer", { origin: { kind: "cron" } })
    .user("[Request interrupted by user]")
    .user("<local-command-stdout>ok</local-command-stdout>")
    .entry("attachment", { attachment: { type: "hook_additional_context", content: ["Injected"] } })
    .entry("attachment", { attachment: { type: "queued_command", commandMode: "prompt", prompt: "Second" } })
    .entry("api-request-blob", { message: { role: "user", content: "Blob" } })
    .assistant("Credit balance is too low", { isApiErrorMessage: true })
    .command("review", "the cart");

  expect(parse(session).events).toMatchObject([
    { kind: "prompt", text: "First" },
    { kind: "read", path: "/a.js" },
    { kind: "prompt", text: "Second" },
    { kind: "command", name: "/review", args: "the cart" },
  ]);
});

test.each([
  "To tell you how to proceed, the user said:\n",
  "The user provided the following reason for the rejection:  ",
])("keeps the correction after %j", (lead) => {
  const session = talk("Install it").bash(
    "npm install",
    `The user doesn't want to proceed with this tool use. ${lead}use pnpm`,
    true,
  );
  expect(parse(session).events.slice(2)).toMatchObject([
    { kind: "rejection", how: "refused", command: "npm install" },
    { kind: "comment", text: "use pnpm", isCorrection: true },
  ]);
});

test("a rewind takes back its whole branch, and parallel results are no rewind", () => {
  const session = talk("Keep");
  const fork = session.parent;
  session.user("Dead end").edit("dead.js").user("Deeper");
  session.parent = fork;
  session.user("Instead").tool("Read", { file_path: "/one" });
  session.parent = session.entries.at(-2).uuid;
  session.tool("Read", { file_path: "/two" });

  expect(parse(session).live.map((event) => event.text ?? event.path)).toEqual([
    "Keep",
    "Re: Keep",
    "Instead",
    "/one",
    "/two",
  ]);
});

test("a rewind to before the first prompt counts, and a compaction does not", () => {
  const session = talk("Dead end");
  session.parent = null;
  session.user("Start").assistant("Yes");
  session
    .entry("system", { subtype: "compact_boundary", parentUuid: null })
    .user("Summary", { isCompactSummary: true })
    .user("Go on");

  expect(textsOf(parse(session).live, "prompt")).toEqual(["Start", "Go on"]);
});

test.each([
  ["below the session", (folder) => join(folder, "session/subagents/agent-1.jsonl"), "2.1.358"],
  ["beside it", (folder) => join(folder, "agent-1.jsonl"), "2.0.55"],
])("reads a subagent's log %s", (_where, pathIn, version) => {
  const folder = scratchFolder();
  const session = new Transcript({ version }).user("Trace it");
  new Transcript({ id: session.id, isSidechain: true })
    .user("Task")
    .assistant("Looking")
    .edit("docs/hooks.md")
    .assistant("No idempotency key.")
    .write(pathIn(folder));
  new Transcript({ isSidechain: true }).user("Another session's").edit("other.js").write(join(folder, "agent-2.jsonl"));

  expect(parse(session, folder).events).toMatchObject([
    { kind: "prompt" },
    { kind: "edit", path: "/srv/shop-api/docs/hooks.md", bySubagent: true },
    { kind: "report", text: "No idempotency key." },
  ]);
});

test("a BOM, CRLF, invalid UTF-8, unknown entries and a cut last line cost only the damaged line", () => {
  const lines = talk("One", "T§o", "Three").text.trimEnd().split("\n");
  lines.splice(
    2,
    0,
    '{"type":"from-the-future","uuid":7,"message":null}',
    "[1]",
    '{"type":"user","message":{"content":[null,3]}}',
  );
  const bytes = Buffer.from(`\ufeff${lines.join("\r\n").slice(0, -20)}`);
  bytes[bytes.indexOf("§")] = 0xff;

  const { live, facts } = parse(bytes);

  expect(textsOf(live, "prompt")).toEqual(["One", "T\ufffd\ufffdo", "Three"]);
  expect(facts.damagedLines).toBe(2);
});

test("a line over the limit is passed over", () => {
  const { events, facts } = parse(
    new Transcript().user("Before").user("x".repeat(LIMITS.transcriptLineBytes)).user("After"),
  );
  expect([textsOf(events, "prompt"), facts.damagedLines]).toEqual([["Before", "After"], 1]);
});

test("a character that straddles two reads stays whole", () => {
  const prompt = "語🙂".repeat(200_000);
  expect(textsOf(parse(talk(prompt)).events, "prompt")).toEqual([prompt]);
});

test("property: cutting any one line short, with or without its line break, loses no other prompt", () => {
  const folder = scratchFolder();
  const prompts = fc.array(
    fc.string({ unit: "grapheme", maxLength: 20 }).map((text) => `p${text}q`),
    { minLength: 1, maxLength: 6 },
  );
  fc.assert(
    fc.property(prompts, fc.nat(), fc.nat(), fc.boolean(), (typed, pick, length, keepsBreak) => {
      const lines = talk(...typed)
        .text.trimEnd()
        .split("\n");
      const at = pick % lines.length;
      const text = lines
        .map((line, index) =>
          index === at ? line.slice(0, length % line.length) + (keepsBreak ? "\n" : "") : `${line}\n`,
        )
        .join("");
      expect(textsOf(parse(text, folder).live, "prompt")).toEqual(typed.filter((_, index) => index * 2 !== at));
    }),
  );
});

test("property: entries of any shape never stop the parser", () => {
  const folder = scratchFolder();
  const any = fc.jsonValue({ maxDepth: 2 });
  const block = fc.record(
    { type: fc.constantFrom("text", "tool_use", "tool_result"), text: any, name: any, input: any, content: any },
    { requiredKeys: [] },
  );
  const entry = fc.record(
    {
      type: fc.constantFrom("user", "assistant", "attachment", "system"),
      uuid: any,
      timestamp: any,
      cwd: any,
      attachment: any,
      message: fc.oneof(any, fc.record({ content: fc.array(block) })),
    },
    { requiredKeys: ["type"] },
  );
  fc.assert(
    fc.property(fc.array(entry), (entries) => {
      const text = entries.map((odd) => `${JSON.stringify(odd)}\n`).join("") + talk("Last").text;
      expect(textsOf(parse(text, folder).live, "prompt").at(-1)).toBe("Last");
    }),
  );
});
