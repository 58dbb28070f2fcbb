import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CART, RecallSandbox, WEBHOOK, WEBHOOK_PROMPT } from "../support/recall.js";
import { filesUnder } from "../support/sandbox.js";

// @module-tag slow

const PR = "Write descriptions without hard wraps";
const NAK = "Restart the broker after a schema change";
const RULE = "Ask before adding a dependency";

/** The hooks run as they are registered, through the launcher, with a Node that leaves a mark when it starts. */
async function installed() {
  const box = new RecallSandbox();
  await box.install("--recall");
  const project = "shop-api";
  box.note("pr", { title: PR, project, "on-command": ["gh pr create", 'say "$(touch pwned)" é'] });
  box.note("nak", { title: NAK, project, "on-error": ['unknown channel "NAK"'] });
  box.note("cart", { ...CART, project, "on-edit": ["cart.js"] });
  box.note("webhook", { ...WEBHOOK, project, files: ["src/hooks.js"] });
  box.note("tables", { title: "Prefer table-driven cases", project, "on-edit": ["*_test.go"] });
  box.note("rule", { title: RULE, project, always: true });
  box.note("other", { title: "Lint first", project: "blog", "on-command": ["ls"] });
  await box.index();

  const mark = join(box.root, "node-started");
  const preload = box.write(join(box.root, "mark.cjs"), `require("fs").writeFileSync(${JSON.stringify(mark)}, "")`);
  const { hooks } = JSON.parse(box.read(join(box.claudeFolder, "settings.json")));
  /** The result is the context that was added, or null if Node did not start. */
  async function fire(event, fields) {
    rmSync(mark, { force: true });
    const input = JSON.stringify({ session_id: box.session, cwd: box.project, hook_event_name: event, ...fields });
    const options = { input, cwd: box.project, env: { NODE_OPTIONS: `--require ${preload}` } };
    const { stdout, ...ending } = await box.exec("/bin/sh", ["-c", hooks[event][0].hooks[0].command], options);
    expect(ending).toMatchObject({ code: 0, stderr: "" });
    if (!stdout) return existsSync(mark) ? "" : null;
    const { systemMessage: _, ...output } = JSON.parse(stdout);
    expect(output).toEqual({ hookSpecificOutput: { hookEventName: event, additionalContext: expect.any(String) } });
    return output.hookSpecificOutput.additionalContext;
  }
  const use = (tool_name, tool_input, fields) => fire("PreToolUse", { tool_name, tool_input, ...fields });
  return {
    box,
    fire,
    run: (command, fields) => use("Bash", { command, description: "gh pr create" }, fields),
    touch: (tool, path, content = "cart.js") => use(tool, { content, file_path: join(box.project, path) }),
    fail: (error) => fire("PostToolUseFailure", { tool_name: "Bash", tool_input: { command: "make" }, error }),
  };
}

test("a trigger speaks once to each agent, and Node starts only while one can", { tags: "quick" }, async () => {
  const { box, fire, run, touch, fail } = await installed();
  expect(await run("ls")).toBe("");
  expect(await run("ls")).toBeNull();
  expect(await touch("Write", "src/tax.js", '"file_path":"/cart.js" \\'.repeat(40_000))).toBeNull();
  expect(await fail("Exit code 1")).toBeNull();

  expect(await run(`cat <<E\n${'say("hello");\n'.repeat(20_000)}E`)).toBe("");
  expect(await run("echo 'gh pr create'")).toBe("");
  expect(await run('git push\n\tgh pr "create" -b "100%s \\\\ $HOME"')).toContain(`About this command:\n- ${PR}`);
  expect(await run("gh pr create")).toBeNull();
  expect(await touch("Write", "src/cart.js", "é\n".repeat(100_000))).toContain(`About this edit:\n- ${CART.title}`);
  expect(await touch("Edit", "src/cart.js")).toBeNull();
  expect(await touch("MultiEdit", "api/user_test.go")).toContain("table-driven");
  expect(await fail('Exit code 1\nerror: unknown channel\n "NAK".')).toContain(`About this failure:\n- ${NAK}`);
  expect(box.audit().flatMap(({ action, about }) => (action === "inject" ? about : []))).toEqual([
    "command: gh pr create",
    "edit: src/cart.js",
    "edit: api/user_test.go",
    'error: unknown channel "NAK"',
  ]);

  expect(await fire("SubagentStart", { agent_id: "a1" })).toContain(RULE);
  expect(await run("ls", { agent_id: "a1" })).toBeNull();
  const parallel = await Promise.all([1, 2, 3].map(() => run("gh pr create", { agent_id: "a1" })));
  expect(parallel.filter(Boolean)).toEqual([expect.stringContaining(PR)]);

  await fire("SessionStart", { source: "compact" });
  await box.idle();
  expect(await run("gh pr create")).toContain(PR);
  expect(filesUnder(box.root).filter((path) => path.endsWith("pwned"))).toEqual([]);
});

test("the list follows the topic, new notes and the switches", async () => {
  const { box, fire, run, touch } = await installed();
  box.configure({ tool_context_max_injections: 0 });
  await fire("UserPromptSubmit", { prompt: "restart the broker, since the schema had a change" });
  expect(await touch("Edit", "src/hooks.js")).toBeNull();
  expect(await touch("Edit", "api/user_test.go")).toBeNull();
  expect(await touch("Read", "src/tax.js")).toBeNull();
  expect(await touch("Edit", "cart.js")).toContain(CART.title);

  // The subagent shares the topic, but has not had the note that the prompt brings.
  await fire("UserPromptSubmit", { prompt: WEBHOOK_PROMPT });
  const edit = (path) => ({ tool_name: "Edit", tool_input: { file_path: join(box.project, path) }, agent_id: "a1" });
  await fire("SubagentStart", { agent_id: "a1" });
  expect(await fire("PreToolUse", edit("src/hooks.js"))).toContain(WEBHOOK.title);

  box.git(["worktree", "add", "trees/one"], box.project);
  expect(await touch("Edit", "trees/one/tax.js")).toBe("");
  expect(await touch("Edit", "trees/one/tax.js")).toBeNull();

  box.note("make", { title: "Clean before a release build", project: "shop-api", "on-command": "make release" });
  await box.index();
  box.configure({ exclude: [box.project] });
  expect(await run("make release")).toBe("");
  expect(await run("make release")).toBeNull();
  box.configure({ exclude: [] });
  expect(await run("make release")).toContain("Clean before");

  // An edit in place shows in no folder, so only the index can tell.
  box.note("make", { title: "Clean before a release build", project: "shop-api" });
  box.note("nak", { title: "Vet before a push", project: "shop-api", "on-command": "git push" });
  await box.index();
  expect(filesUnder(join(box.state, "watch"))).toEqual([]);
});

test("a note that is saved during a session speaks on the very next command", async () => {
  const { box, run } = await installed();
  expect(await run("make release")).toBe("");
  const draft = { title: "Tag before a release", body: "The script reads the tag.", on_command: ["make release"] };
  await box.json(["save"], { input: JSON.stringify({ notes: [draft] }), cwd: box.project });
  expect(await run("make release")).toContain(draft.title);
});

test("a path through a symlink goes to Node, unless the link leads to the session's own checkout", async () => {
  const { box, fire, run } = await installed();
  const edit = (...path) => fire("PreToolUse", { tool_name: "Edit", tool_input: { file_path: join(...path) } });
  const blog = box.repository("blog");
  mkdirSync(join(blog, "posts"));
  box.note("feed", { title: "Escape titles in the feed", project: "blog", "on-edit": ["feed.js"] });
  await box.index();
  for (const [target, link] of [
    [box.project, join(box.root, "own")],
    [join(blog, "posts"), join(box.root, "posts")],
    [join(blog, "posts"), join(box.project, "posts")],
  ])
    symlinkSync(target, link);
  await run("ls");

  expect(await edit(box.root, "nowhere/tax.js")).toBeNull();
  expect(await edit(box.root, "own/src/tax.js")).toBeNull();
  expect(await edit(box.root, "posts/tax.js")).toBe("");
  expect(await edit(box.project, "posts/tax.js")).toBe("");
  expect(await edit(box.root, "own/src/cart.js")).toContain(CART.title);
  expect(await edit(box.root, "posts/feed.js")).toContain("Escape titles");
});

test("the launcher finds the list under XDG_STATE_HOME, and asks Node about an odd session id", async () => {
  const { box, run } = await installed();
  box.env.XDG_STATE_HOME = join(box.root, "it's state");
  await box.install("--recall");
  await run("ls");
  expect(await run("ls")).toBeNull();
  expect(await run("gh pr create", { session_id: "../x y" })).toContain(PR);
});

test("doctor notices the narrower hooks of 0.2.0, and install widens them and keeps their time-out", async () => {
  const box = new RecallSandbox();
  box.write(join(box.bin, "claude"), "#!/bin/sh\necho 2.1.358\n", { mode: 0o755 });
  await box.install("--warm");
  const file = join(box.claudeFolder, "settings.json");
  const wanted = JSON.parse(box.read(file));
  wanted.hooks.PreToolUse[0].hooks[0].timeout = 3;
  const { PostToolUseFailure, SubagentStart, ...hooks } = structuredClone(wanted.hooks);
  hooks.PreToolUse[0].matcher = "Read";
  delete hooks.UserPromptSubmit[0].hooks[0].input.transcript_path;
  box.write(file, JSON.stringify({ hooks }));

  expect((await box.run(["doctor"])).stdout).toContain(
    "UserPromptSubmit, PreToolUse, PostToolUseFailure, SubagentStart",
  );
  await box.install();
  expect(JSON.parse(box.read(file))).toEqual(wanted);
});
