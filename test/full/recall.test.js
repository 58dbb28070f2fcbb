import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { say, useTool } from "../support/messages-api.js";
import { isDistillation, toolResults, useRealClaude } from "../support/real-claude.js";
import { Sandbox } from "../support/sandbox.js";
import { cartDraft, ROOT_CAUSE } from "../support/transcript.js";

const TITLE = "Sum cart totals in integer cents";
const FILES = ["cart.js", "tax.js", "shipping.js"];

/** A project, and a real Claude Code whose model does the `steps` of each session and distils the cart note once. */
async function setUp(installFlags, settings) {
  const box = new Sandbox(settings);
  const project = box.repository("shop-api");
  let [steps, drafts] = [[], [cartDraft({ files: ["cart.js"] })]];
  const claude = await useRealClaude(box, (body) => {
    const done = toolResults(body).length;
    if (!isDistillation(body)) return steps[done] ?? say(steps.length > 0 ? ROOT_CAUSE : "I see.");
    return done > 0 ? say("Done.") : useTool("StructuredOutput", { notes: drafts.splice(0) });
  });
  await box.install(...installFlags);

  /** Gives what the session's last request held, and what its distillations did. */
  async function session(prompt, sessionSteps = [], args = []) {
    steps = sessionSteps;
    const from = claude.requests.length;
    expect(await claude.session(prompt, { cwd: project, args })).toMatchObject({ code: 0, stderr: "" });
    const bodies = claude.requests.slice(from).map(({ body }) => body);
    const last = bodies.findLast((body) => !isDistillation(body));
    return { sent: JSON.stringify(last.messages), distilled: JSON.stringify(bodies.filter(isDistillation)) };
  }
  const writes = (content) =>
    FILES.map((file) => useTool("Write", { file_path: join(project, content, file), content }));
  await session("The cart total is off by a cent. Fix it.", writes(""));
  expect(box.notes()).toMatchObject([{ title: TITLE }]);
  return { box, project, session, writes };
}

test.each([
  ["command hooks", [], "command"],
  ["the warm path", ["--warm"], "mcp_tool"],
])("a note from one session reaches the model in the next, through %s", async (_name, flags, type) => {
  const { box, project, session, writes } = await setUp(flags, { session_briefing: false });
  const { hooks } = JSON.parse(box.read(join(box.claudeFolder, "settings.json")));
  expect([hooks.UserPromptSubmit, hooks.PreToolUse]).toMatchObject([[{ hooks: [{ type }] }], [{ hooks: [{ type }] }]]);

  const related = await session('Why do we sum the "cart" totals in cents?\nThen add the stubs.', writes("stubs"));
  expect(related.sent).toContain("<memento-notes>");
  expect(related.sent).toContain(`- ${TITLE}: `);
  expect(related.distilled).toContain("Then add the stubs.");
  expect(related.distilled).not.toMatch(/memento-notes|certainty \d\/5/);
  expect(box.lines().join("\n")).not.toContain("memento-notes");
  expect(box.notes()).toHaveLength(1);

  expect((await session("Write a haiku about the sea.")).sent).not.toContain("memento-notes");

  const read = [useTool("Read", { file_path: join(project, "cart.js") })];
  expect((await session("Look around.", read)).sent).toContain(`About the file just read:\\n- ${TITLE}`);
  expect((await session("Why do we sum cart totals in cents?", read)).sent.split(`- ${TITLE}`)).toHaveLength(2);

  box.configure({ skip_unattended: true });
  expect((await session("Why do we sum cart totals in cents?")).sent).not.toContain("memento-notes");
});

test("the next session is briefed on the last, once, also when it is resumed", async () => {
  const { box, session } = await setUp([]);
  box.write("core/instructions.md", "# Standing instructions\n\nAsk before adding a dependency.\n");
  const id = randomUUID();

  const { sent } = await session("Good morning.", [], ["--session-id", id]);

  expect(sent).toContain("Ask before adding a dependency.");
  expect(sent).toMatch(/Last sessions in shop-api.{0,40}The cart total is off by a cent/);
  expect(sent).toContain(`- ${TITLE}`);
  const resumed = await session("Good afternoon.", [], ["--resume", id]);
  expect(resumed.sent.split("Ask before adding a dependency.")).toHaveLength(2);
});
