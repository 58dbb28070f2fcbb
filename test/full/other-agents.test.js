import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { say, useTool } from "../support/messages-api.js";
import { isDistillation, useRealClaude } from "../support/real-claude.js";
import { answering, trustHooks, useRealCodex } from "../support/real-codex.js";
import { useRealGemini } from "../support/real-gemini.js";
import { Sandbox } from "../support/sandbox.js";

const DECISIONS = {
  codex: "We decided to keep cart totals in integer cents, because floats drift.",
  gemini: "We decided to sign invoice links with Ed25519, because RSA keys were too long.",
  claude: "We decided to retry courier webhooks five times, because their gateway drops requests.",
};
/** Each question names a decision's subject. Only a note can bring the word that is looked for. */
const QUESTIONS = {
  codex: ["Why are cart totals kept in integer cents?", "floats drift"],
  gemini: ["Why do we sign invoice links with Ed25519?", "RSA keys"],
  claude: ["Why do we retry courier webhooks five times?", "gateway drops"],
};

const noteOn = (decision) => ({
  summary: "",
  open: [],
  notes: [
    {
      title: decision.slice("We decided to ".length, decision.indexOf(",")),
      body: decision,
      type: "decision",
      tags: [],
      files: [],
      ...{ related: [], depends_on: [], always: false, cues: [], on_command: [], on_edit: [], on_error: [] },
      validity_context: "",
      certainty: 3,
      evidence: [decision],
    },
  ],
});
const configOf = (codex) =>
  `openai_base_url = "${codex.url}/v1"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n`;
const textOf = (requests) => JSON.stringify(requests.map(({ body }) => body));

test("a decision made in any of the three real CLIs reaches the other two", { timeout: 400_000 }, async () => {
  const box = new Sandbox({ learn_habits: false, snapshot_enabled: false });
  const cwd = box.repository("shop");
  const isForNotes = (body) => body.text?.format !== undefined;
  const answerTo = (body, agent) =>
    JSON.stringify(body).includes(`<user>${DECISIONS[agent]}`)
      ? noteOn(DECISIONS[agent])
      : { notes: [], summary: "", open: [] };
  const claude = await useRealClaude(box, (body) =>
    isDistillation(body) ? useTool("StructuredOutput", answerTo(body, "claude")) : say("Noted."),
  );
  const steps = { codex: [], gemini: [] };
  const codex = await useRealCodex(box, (body) =>
    isForNotes(body) ? answering(answerTo(body, "codex")) : (steps.codex.shift() ?? answering("Noted.")),
  );
  const gemini = await useRealGemini(box, () => [steps.gemini.shift() ?? { text: "Noted." }]);
  box.write(join(codex.home, "config.toml"), configOf(codex));
  box.write(join(codex.home, "auth.json"), '{"OPENAI_API_KEY": "dummy"}');
  codex.session = async (prompt, options) => {
    const result = await box.exec(join(box.bin, "codex"), ["exec", "-s", "danger-full-access", prompt], options);
    await box.idle();
    return result;
  };
  const agents = { codex, gemini, claude };

  await box.install("--agent", "codex", "--agent", "gemini");
  // Our server's table is the file's last. Without this line, Codex may ask the model before the server is up.
  box.write(join(codex.home, "config.toml"), "required = true\n", { flag: "a" });
  await trustHooks(box, codex.home);
  const { checks } = JSON.parse((await box.run(["doctor", "--json"])).stdout);
  expect(checks.filter(({ name }) => name in steps).map(({ level }) => level)).toEqual(["ok", "ok", "ok", "ok"]);

  for (const [name, agent] of Object.entries(agents))
    expect(await agent.session(DECISIONS[name], { cwd })).toMatchObject({ code: 0 });
  expect(box.lines()).toEqual(Array(3).fill(expect.stringContaining("[[shop]] (main)")));
  expect(
    box
      .notes()
      .map(({ source }) => source)
      .sort(),
  ).toEqual(["offline", "session", "session"]);
  // Nobody agreed to another vendor, so each model was sent only its own agent's conversation.
  const conversationsIn = (requests) =>
    Object.keys(DECISIONS).filter((name) => textOf(requests).includes(`<user>${DECISIONS[name]}`));
  expect([claude, codex].map(({ requests }) => conversationsIn(requests))).toEqual([["claude"], ["codex"]]);

  const notes = [
    { title: "The release script needs the VPN", body: "It hangs without a tunnel.", on_command: ["echo release"] },
  ];
  await box.json(["save"], { cwd, input: JSON.stringify({ notes }) });
  steps.codex.push({
    item: { type: "function_call", name: "exec_command", call_id: "a", arguments: '{"cmd":"echo release"}' },
  });
  steps.gemini.push({ functionCall: { name: "run_shell_command", args: { command: "echo release" } } });
  // The briefing would quote the earlier sessions' lines, so that no note would be needed.
  box.configure({ session_briefing: false, llm_backend: "offline" });
  for (const [name, agent] of Object.entries(agents)) {
    const asked = Object.entries(QUESTIONS).flatMap(([from, question]) => (from === name ? [] : [question]));
    agent.requests.length = 0;
    await agent.session(asked.map(([question]) => question).join(" "), { cwd });
    const told = textOf(agent.requests);
    const expected = [...asked.map(([, word]) => word), ...(name in steps ? ["without a tunnel"] : [])];
    expect([name, expected.filter((word) => !told.includes(word))]).toEqual([name, []]);
  }

  // Each agent finds every note with our tools, and of the three conversations only its own.
  const calls = { memento_search: { query: "courier webhooks" }, memento_search_sessions: { query: "decided" } };
  for (const [name, args] of Object.entries(calls)) {
    const item = { type: "function_call", namespace: "mcp__memento", name, call_id: name };
    steps.codex.push({ item: { ...item, arguments: JSON.stringify(args) } });
    steps.gemini.push({ functionCall: { name: `mcp_memento_${name}`, args } });
  }
  for (const name of Object.keys(steps)) {
    await agents[name].session("Go on.", { cwd });
    const told = textOf(agents[name].requests.slice(-1));
    const quoted = Object.keys(DECISIONS).filter((from) => told.includes(`user: ${DECISIONS[from]}`));
    expect([quoted, told.includes("notes/retry-courier-webhooks")]).toEqual([[name], true]);
  }
});

test("exclude covers what the real CLIs' subagents read", { timeout: 200_000 }, async () => {
  const box = new Sandbox({ llm_backend: "offline", skip_unattended: false, exclude: ["~/shop/payroll"] });
  box.addTools("sh", "bash", "cat");
  const cwd = box.repository("shop");
  let [file, steps, threads] = [];
  const call = (name, input, namespace) => ({
    item: { type: "function_call", namespace, name, call_id: name, arguments: JSON.stringify(input) },
  });
  // Each of Codex's threads takes one step. The first two pass the task on, and answer once the third has read the file.
  let hasRead = false;
  const codex = await useRealCodex(box, async () => {
    const thread = codex.requests.at(-1).headers["thread-id"];
    if (!threads.includes(thread))
      return threads.push(thread) < 3
        ? call("spawn_agent", { task_name: "look", message: "Look" }, "collaboration")
        : call("exec_command", { cmd: `cat ${file}` });
    hasRead ||= thread === threads[2];
    await vi.waitUntil(() => hasRead, 30_000);
    return answering("Noted.");
  });
  box.write(join(codex.home, "config.toml"), configOf(codex));
  box.write(join(codex.home, "auth.json"), '{"OPENAI_API_KEY": "dummy"}');
  const gemini = await useRealGemini(box, () => [steps.shift() ?? { text: "Noted." }]);
  await box.install("--agent", "codex", "--agent", "gemini");
  await trustHooks(box, codex.home);

  for (const folder of ["payroll", "cart"]) {
    [file, threads, hasRead] = [`${folder}/a.js`, [], false];
    box.write(join(cwd, file), "cents");
    steps = [
      ["invoke_agent", { agent_name: "generalist", prompt: "Look" }],
      ["read_file", { file_path: file }],
      ["complete_task", { result: { response: "Seen." } }],
    ].map(([name, args]) => ({ functionCall: { name, args } }));
    await box.exec(join(box.bin, "codex"), ["exec", "-s", "danger-full-access", `Explain ${folder}`], { cwd });
    await gemini.session(`Explain ${folder}`, { cwd });
  }
  expect(box.lines()).toEqual(Array(2).fill(expect.stringContaining("Explain cart")));
});
