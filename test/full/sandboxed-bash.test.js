import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { installPrograms } from "../support/conda.js";
import { say, useTool } from "../support/messages-api.js";
import { toolResults, useRealClaude } from "../support/real-claude.js";
import { Sandbox } from "../support/sandbox.js";

const textOf = (body) => JSON.stringify(body.messages);
const outputsOf = (body) =>
  toolResults(body).map(({ content }) => (typeof content === "string" ? content : content[0].text));
const skillIn = (body) =>
  body.messages
    .flatMap(({ content }) => (typeof content === "string" ? content : content.map(({ text }) => text ?? "")))
    .find((text) => text.includes("```sh"));

/** A model that follows a skill: it runs its commands, and turns to the tool that it names if they cannot write. */
function following(body, first, changes) {
  const skill = skillIn(body);
  const save = /```sh\n([\s\S]*?)\n```/.exec(skill)[1];
  const outputs = outputsOf(body);
  if (outputs.length < 2) return useTool("Bash", { command: [first(skill), save][outputs.length] });
  if (outputs.length > 2 || !outputs[1].includes("Nothing can be written")) return say("Done.");
  const [{ type, ...draft }] = JSON.parse(/'(.*)'/s.exec(save)[1]).notes;
  return useTool(`mcp__memento__${/in a sandbox.*?MCP tool `(\w+)`/.exec(skill)[1]}`, {
    ...draft,
    note_type: type,
    ...changes,
  });
}

test("with Claude Code's Bash sandbox on, /memento and /start-fresh save and the concierge reads, with no approvals", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const project = box.repository("shop-api");
  const isConcierge = (body) => JSON.stringify(body.system).includes("You answer from the user's Memento vault");
  const reading = [
    'memento search "integer cents"',
    "memento cat sum-cart-totals-in-integer-cents",
    "memento search --sessions discount",
  ];
  const claude = await useRealClaude(box, (body) => {
    const done = toolResults(body).length;
    if (isConcierge(body)) return reading[done] ? useTool("Bash", { command: reading[done] }) : say("Done.");
    if (textOf(body).includes("about to clear"))
      return following(body, (skill) => /`(memento capture .*?)`/.exec(skill)[1], { open_work: true });
    if (textOf(body).includes("worth knowing in a later")) return following(body, () => 'memento search "cart cents"');
    const task = { subagent_type: "concierge", description: "Ask", prompt: "Why cents?", run_in_background: false };
    return done === 0 ? useTool("Agent", task) : say("Done.");
  });
  if (process.platform === "linux") {
    box.env.PATH += delimiter + installPrograms("bubblewrap=0.11.1", "socat");
  }
  // The sandbox lets commands write to the temporary folder, which must therefore not hold the home.
  box.env.TMPDIR = dirname(box.write(join(box.root, "tmp/.keep"), ""));
  const sandbox = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false };
  const settingsFile = box.write(join(box.claudeFolder, "settings.json"), JSON.stringify({ sandbox }));
  await box.install();
  const outputsFor = async (prompt, isWanted = () => true) => {
    expect(await claude.session(prompt, { cwd: project })).toMatchObject({ code: 0 });
    return outputsOf(claude.requests.findLast(({ body }) => isWanted(body)).body);
  };
  const refused = expect.stringContaining("Nothing can be written to ~/memento");

  expect(await outputsFor("/memento the cents")).toEqual([
    expect.stringContaining("No note matches"),
    refused,
    expect.stringContaining("notes/sum-cart-totals-in-integer-cents.md"),
  ]);
  expect(await outputsFor("/start-fresh the discount comes next")).toEqual([
    refused,
    refused,
    expect.stringContaining("notes/open-work-shop-api-main.md"),
  ]);
  expect(await outputsFor("Why cents?", isConcierge)).toEqual([
    expect.stringContaining("notes/sum-cart-totals-in-integer-cents.md"),
    expect.stringContaining("drift by a cent"),
    expect.stringContaining("the discount comes next"),
  ]);

  expect(box.notes()).toMatchObject([
    { type: "open-work", project: "shop-api", branch: "main" },
    { type: "bugfix", project: "shop-api" },
  ]);
  expect(box.lines()).toHaveLength(3);

  const settings = JSON.parse(box.read(settingsFile));
  settings.sandbox.filesystem = { allowWrite: ["~/memento", "~/.local/state/memento", "~/.cache/memento"] };
  box.write(settingsFile, JSON.stringify(settings));
  expect((await outputsFor("/start-fresh"))[1]).toContain("Saved notes/open-work-shop-api-main.md");
});

test("Claude Code runs no hook of a settings file with a comment or a trailing comma", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const claude = await useRealClaude(box, () => say("Done."));
  await box.install();
  const file = join(box.claudeFolder, "settings.json");
  const installed = box.read(file);
  const linesWith = async (text) => {
    box.write(file, text);
    await claude.session("Explain the cart");
    return box.lines().length;
  };

  expect(await linesWith(`// Mine\n${installed}`)).toBe(0);
  expect(await linesWith(installed.replace("{", '{"env": {"A": "b",},'))).toBe(0);
  expect(await linesWith(installed)).toBeGreaterThan(0);
});
