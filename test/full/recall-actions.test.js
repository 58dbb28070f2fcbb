import { join } from "node:path";
import { expect, test } from "vitest";
import { say, useTool } from "../support/messages-api.js";
import { isDistillation, toolResults, useRealClaude } from "../support/real-claude.js";
import { RecallSandbox } from "../support/recall.js";
import { filesUnder } from "../support/sandbox.js";

const RULE = "Ask before adding a dependency";
const [EDIT, COMMAND, FAILURE] = ["Prices are whole cents", "Rebase before a review", "Restart the broker first"];
const TASK = "ONLY-FOR-THE-SUBAGENT";

test.each([
  ["command hooks", "--recall", "command"],
  ["the warm path", "--warm", "mcp_tool"],
])("a rule arrives at the start, and a note on an edit, a command and a failure, through %s", async (_, flag, type) => {
  const box = new RecallSandbox({ llm_backend: "offline", briefing_max_notes: 0 });
  const steps = [
    useTool("Bash", { command: "echo 'git status'" }),
    useTool("Write", { file_path: join(box.project, "src/cart.js"), content: "export {};\n" }),
    useTool("Bash", { command: 'echo "a \\"quote\\"" &&\ngit status' }),
    useTool("Bash", { command: "echo unknown channel NAK >&2; exit 3" }),
    useTool("Agent", { description: "Look", prompt: TASK, subagent_type: "general-purpose", run_in_background: false }),
  ];
  const isSubagent = (body) => JSON.stringify(body.messages[0]).includes(TASK);
  const claude = await useRealClaude(box, (body) => {
    const script = isSubagent(body) ? [steps[2]] : steps;
    return script[toolResults(body).length] ?? say("Done.");
  });
  await box.install(flag);
  const { hooks } = JSON.parse(box.read(join(box.claudeFolder, "settings.json")));
  expect([hooks.PreToolUse, hooks.PostToolUseFailure]).toMatchObject([
    [{ hooks: [{ type }] }],
    [{ hooks: [{ type }] }],
  ]);
  const project = "shop-api";
  box.note("rule", { title: RULE, project, always: true });
  box.note("edit", { title: EDIT, project, "on-edit": ["cart.js"] });
  box.note("command", { title: COMMAND, project, "on-command": ["git status"] });
  box.note("failure", { title: FAILURE, project, "on-error": ["unknown channel NAK"] });
  await box.index();

  const session = await claude.session("Go on.", { cwd: box.project, args: ["--allowedTools", "Bash"] });

  expect(session).toMatchObject({ code: 0, stderr: "" });
  const bodies = claude.requests.map(({ body }) => body).filter((body) => !isDistillation(body) && body.tools?.length);
  const known = (body) =>
    [RULE, EDIT, COMMAND, FAILURE].filter((title) => JSON.stringify(body.messages).includes(title));
  expect(
    bodies
      .filter((body) => !isSubagent(body))
      .slice(0, 5)
      .map(known),
  ).toEqual([[RULE], [RULE], [RULE, EDIT], [RULE, EDIT, COMMAND], [RULE, EDIT, COMMAND, FAILURE]]);
  expect(bodies.filter(isSubagent).map(known)).toEqual([[RULE], [RULE, COMMAND]]);

  const transcripts = join(box.claudeFolder, "projects");
  const shown = filesUnder(transcripts)
    .filter((path) => path.endsWith(".jsonl"))
    .flatMap((path) => box.read(join(transcripts, path)).trimEnd().split("\n"))
    .map((line) => JSON.parse(line).attachment)
    .filter((attachment) => attachment?.type === "hook_system_message");
  expect(shown.map(({ content }) => content)).toEqual([expect.stringContaining(`Memento recalled “${EDIT}”`)]);
  expect(JSON.stringify(claude.requests)).not.toContain("Memento recalled");
});

test.each([
  ["--allow-tools", true],
  ["--no-allow-tools", false],
])("after %s, whether a search needs no permission is %s", async (flag, isAllowed) => {
  const box = new RecallSandbox({ llm_backend: "offline" });
  const claude = await useRealClaude(box, (body) =>
    toolResults(body).length > 0 ? say("Done.") : useTool("mcp__memento__memento_search", { query: "broker" }),
  );
  await box.install(flag);
  box.note("failure", { title: FAILURE });
  await claude.session("Go on.", { cwd: box.project });
  const results = claude.requests.flatMap(({ body }) => toolResults(body));
  expect(JSON.stringify(results)).toMatch(isAllowed ? FAILURE : /permission/);
});
