import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { openTranscript } from "../../../src/coding-agents/transcript/read.js";
import { summarise } from "../../../src/triage/session.js";
import { dataPath, hasData } from "../../support/data.js";
import { parseFile, textsOf } from "../../support/events.js";
import { Sandbox } from "../../support/sandbox.js";

function casesOf(folder) {
  const expected = hasData ? JSON.parse(readFileSync(dataPath(folder, "expected.json"), "utf8")) : {};
  return Object.entries(expected)
    .filter(([name]) => name.endsWith(".jsonl"))
    .map(([name, facts]) => [name, facts, dataPath(folder, name)]);
}

const pathsOf = (events, kind, { failed = false, bySubagent = false } = {}) =>
  [
    ...new Set(
      events
        .filter((event) => event.kind === kind && event.failed === failed && Boolean(event.bySubagent) === bySubagent)
        .map(({ path }) => path),
    ),
  ].sort();
const commandsOf = (events) =>
  events.filter(({ kind }) => kind === "command").map(({ name, args }) => ({ name, args }));
const typedShell = (events) => events.filter(({ byPerson }) => byPerson).map(({ command }) => command);

describe.runIf(hasData)("public transcripts", () => {
  test.each(casesOf("transcripts"))("%s", (_name, expected, path) => {
    const { events, facts } = parseFile(path);
    const session = summarise(openTranscript(path));
    expect([session.id, session.exchanges, session.firstPrompt ?? null]).toEqual([
      expected.sessionId,
      expected.promptCount,
      expected.firstPrompt,
    ]);
    expect(textsOf(events, "prompt").map((text) => [...text].slice(0, 60).join(""))).toEqual(expected.promptStarts);
    expect(pathsOf(events, "edit")).toEqual(expected.filesEdited);
    expect(session.filesEdited).toEqual(expect.arrayContaining(expected.filesEditedBySidechains));
    expect(events.filter(({ kind, failed }) => kind === "edit" && failed)).toHaveLength(expected.failedEdits);
    expect(commandsOf(events)).toEqual(expected.slashCommands);
    expect(typedShell(events)).toHaveLength(expected.bashInputs);
    expect(textsOf(events, "comment")).toEqual(expect.arrayContaining(expected.permissionComments));
    expect(facts).toMatchObject({ entries: expected.entries, damagedLines: 0 });
  });

  test.each(casesOf("transcripts-2.1"))("2.1: %s", async (_name, expected, path) => {
    const { events, live } = parseFile(path);
    const { abandonedPrompts = [], subagentFilesEdited = [], mustNotCapture = [] } = expected;
    expect(textsOf(events, "prompt")).toEqual(expected.promptTexts);
    expect(textsOf(live, "prompt")).toEqual(expected.promptTexts.filter((text) => !abandonedPrompts.includes(text)));
    expect(pathsOf(events, "read")).toEqual(expected.filesRead);
    expect(pathsOf(events, "read", { bySubagent: true })).toEqual(expected.subagentFilesRead ?? []);
    expect(pathsOf(events, "read", { failed: true })).toEqual(expected.failedReads ?? []);
    expect(pathsOf(events, "edit", { failed: true })).toEqual(expected.failedEdits ?? []);
    expect(commandsOf(events).map(({ name }) => name)).toEqual(expected.slashCommands ?? []);
    expect(typedShell(events)).toEqual(expected.shellInputs ?? []);

    const report = await new Sandbox().json(["capture", path, "--show-prompt", "--force"]);
    expect(report).toMatchObject({
      session_id: expected.sessionId,
      exchanges: expected.prompts,
      first_prompt: expected.firstPrompt,
      files_edited: [...expected.filesEdited, ...subagentFilesEdited].sort(),
    });
    expect(report.prompts[0].prompt).toContain(expected.firstPrompt);
    for (const text of [...mustNotCapture, ...abandonedPrompts]) expect(report.prompts[0].prompt).not.toContain(text);
  });

  test.each(casesOf("codex"))("Codex: %s", (_name, expected, path) => {
    expect(summarise(openTranscript(path))).toMatchObject({
      exchanges: expected.userMessageCount,
      firstPrompt: expected.firstUserMessage,
      unattended: expected.originator === "codex_exec",
    });
  });
});
