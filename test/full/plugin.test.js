import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allowNpm, freshCheckout } from "../support/checkout.js";
import { serveRepository } from "../support/git-server.js";
import { say, useTool } from "../support/messages-api.js";
import { setUpEnds } from "../support/plugin.js";
import { isDistillation, toolResults, useRealClaude } from "../support/real-claude.js";
import { filesUnder, Sandbox, until } from "../support/sandbox.js";
import { cartDraft, ROOT_CAUSE } from "../support/transcript.js";

const TITLE = cartDraft().title;
const ANSWER = { notes: [cartDraft()], summary: "Fixed the cart total.", open: [] };

const isConcierge = (body) => JSON.stringify(body.system).includes("You answer from the user's Memento vault");
const outputsOf = (body) =>
  toolResults(body).map(({ content }) => (typeof content === "string" ? content : content[0].text));
const inTurn = (steps, body, last = "Done.") => steps[toolResults(body).length] ?? say(last);
const bash = (command) => useTool("Bash", { command });

test("the plugin installs from a git URL, takes a session to its note and back, upgrades, and leaves the vault", async () => {
  const box = new Sandbox();
  const project = box.repository("shop-api");
  let steps = [];
  const claude = await useRealClaude(box, (body) => {
    if (isDistillation(body)) return inTurn([useTool("StructuredOutput", ANSWER)], body);
    if (isConcierge(body)) return inTurn([bash('memento search "cart"'), bash("echo hi > made")], body);
    return inTurn(steps, body, ROOT_CAUSE);
  });
  for (const tool of ["sh", "env"]) rmSync(join(box.bin, tool));
  allowNpm(box);
  const checkout = freshCheckout(box);
  const succeed = async (program, ...args) => {
    const { code, stdout, stderr } = await box.exec(program, args);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  };
  const plugin = (...args) => succeed("claude", "plugin", ...args);
  const memento = (...args) => succeed(join(box.home, ".local/bin/memento"), ...args);
  const session = async (prompt, toolCalls = [], args = []) => {
    steps = toolCalls;
    const [from, lines] = [claude.requests.length, box.lines().length];
    expect(await claude.session(prompt, { cwd: project, args })).toMatchObject({ code: 0, stderr: "" });
    const bodies = claude.requests.slice(from).map(({ body }) => body);
    return { bodies, lines, last: bodies.findLast((body) => !isDistillation(body) && !isConcierge(body)) };
  };
  const briefings = (body) => JSON.stringify(body.messages).split("SessionStart hook additional context").length - 1;
  const searchTools = (body) => [...new Set(JSON.stringify(body).match(/mcp__\w+_search\b/g))];

  await plugin("validate", "--strict", checkout);
  await plugin("marketplace", "add", await serveRepository(box, checkout));
  await plugin("install", "memento@memento");

  const write = (file) => useTool("Write", { file_path: join(project, file), content: "export {};\n" });
  await session("The cart total is off by a cent. Fix it.", ["cart.js", "tax.js", "cart.test.js"].map(write));
  await setUpEnds(box);
  await until(() => box.notes().length > 0);
  await box.idle();
  expect(box.notes()).toMatchObject([{ title: TITLE, project: "shop-api", source: "session" }]);
  expect([box.lines().length, box.git(["status", "--porcelain"])]).toEqual([1, ""]);
  expect(claude.requests.filter(({ body }) => isDistillation(body))).toHaveLength(1);

  const ask = { subagent_type: "memento:concierge", description: "Ask", prompt: "Why?", run_in_background: false };
  const { last, bodies } = await session("/memento the cart total", [
    bash('memento search "cart total"'),
    useTool("mcp__plugin_memento_memento__memento_store", { title: "Ship on Tuesdays", body: "The team is in." }),
    useTool("Agent", ask),
  ]);
  expect(JSON.stringify(bodies[0].messages)).toContain(TITLE);
  expect([briefings(last), searchTools(last)]).toEqual([1, ["mcp__plugin_memento_memento__memento_search"]]);
  expect(toolResults(last).filter((result) => result.is_error)).toEqual([]);
  expect(outputsOf(last)[0]).toContain(TITLE);
  expect(box.notes().map(({ title }) => title)).toContain("Ship on Tuesdays");
  expect(outputsOf(bodies.findLast(isConcierge))).toEqual([
    expect.stringContaining(TITLE),
    expect.stringContaining("The concierge runs only"),
  ]);
  expect(existsSync(join(project, "made"))).toBe(false);
  expect(await memento("doctor")).toMatch(/hooks +from the plugin/);

  for (const file of ["package.json", ".claude-plugin/plugin.json"].map((name) => join(checkout, name)))
    box.write(file, box.read(file).replace(/"version": ".*"/, '"version": "9.9.9"'));
  box.git(["commit", "-am", "Release"], checkout);
  await plugin("marketplace", "update", "memento");
  await plugin("update", "memento@memento");
  await session("Say hello.");
  await setUpEnds(box, "ready", 2);
  expect(await memento("--version")).toBe("9.9.9\n");

  await box.install();
  const both = await session("Why is the cart total summed in cents?");
  expect([briefings(both.last), searchTools(both.last)]).toEqual([1, ["mcp__memento__memento_search"]]);
  expect(box.lines()).toHaveLength(both.lines + 1);

  const kept = () => [filesUnder(box.vault), filesUnder(box.state)];
  const before = kept();
  await plugin("uninstall", "memento@memento");
  expect(kept()).toEqual(before);
  const alone = await session("Why is the cart total summed in cents?");
  expect([briefings(alone.last), box.lines().length]).toEqual([1, alone.lines + 1]);
});
