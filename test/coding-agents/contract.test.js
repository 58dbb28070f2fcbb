// @module-tag slow
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ADAPTERS, adapterOf } from "../../src/coding-agents/adapters.js";
import { openTranscript, readTranscript } from "../../src/coding-agents/transcript/read.js";
import { isRunByAgent, loadContext } from "../../src/config/context.js";
import { admit } from "../../src/triage/admission.js";
import { sessionIdOf } from "../../src/triage/history.js";
import { AGENTS, DECISION, sessionOf } from "../support/coding-agents.js";
import { connect } from "../support/mcp-client.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";

/* Every adapter must pass this suite. A new one needs only its entry in test/support/coding-agents.js. */

async function installed(name, settings) {
  const box = new Sandbox({ llm_backend: "offline", ...settings });
  const shop = box.repository("shop");
  await box.install("--agent", name);
  return { box, shop };
}

describe.each(Object.keys(ADAPTERS))("%s", (name) => {
  const [agent, adapter] = [AGENTS[name], ADAPTERS[name]];

  test("its transcript is recognised, and read whole or from its end", { tags: "quick" }, () => {
    const { id, path } = sessionOf(new Sandbox(), name, "/srv/shop");
    const file = openTranscript(path);
    const { events, facts } = readTranscript(file);
    expect([...events]).toMatchObject([
      { kind: "prompt", text: DECISION, turn: 0 },
      { kind: "edit", path: "/srv/shop/cart.js", failed: false },
      { kind: "reply", text: "Done." },
    ]);
    expect(facts).toMatchObject({ agent: name, sessionId: id, folders: new Set(["/srv/shop"]), damagedLines: 0 });
    expect([adapterOf(file), sessionIdOf(file), adapter.transcript.sessionIdOf(file)]).toEqual([adapter, id, id]);
    expect(adapter.transcript.lastTurn(path)).toEqual({ reply: "Done.", filesEdited: ["/srv/shop/cart.js"] });
    expect(adapter.transcript.latestPrompts(path, { to: file.size })).toMatchObject([{ text: DECISION }]);
    expect(adapter.transcript.latestPrompts(path, { from: file.size, to: file.size })).toEqual([]);
    expect(adapter.transcript.latestPrompts(path, { from: 0, to: file.size }, 10)).toBeUndefined();
  });

  test("a subagent's work is its session's, also for exclude", { tags: "quick" }, async () => {
    const box = new Sandbox({ exclude: ["~/client"] });
    const context = await loadContext(box.env);
    const [shop, client] = ["shop", "client"].map((folder) => join(box.home, folder));
    const admitted = (work) => {
      const session = sessionOf(box, name, shop);
      agent.delegate(box, session, { cwd: shop, read: join(shop, "a.js"), edit: join(shop, "tax.js"), ...work });
      const file = openTranscript(session.path);
      return { ...admit(context, file, {}), logs: [...adapter.transcript.subagentLogs(file)] };
    };
    const works = [{ cwd: client }, { read: join(client, "a.js") }, { edit: join(client, "a.js") }];
    expect(works.map((work) => admitted(work).refusal)).toEqual(Array(3).fill("excluded"));
    const { session, refusal, logs } = admitted({});
    expect([refusal, logs.length]).toEqual([undefined, name === "codex" ? 2 : 1]);
    expect(session).toMatchObject({
      exchanges: 1,
      lastReply: "Done.",
      filesEdited: [join(shop, "cart.js"), join(shop, "tax.js")],
    });
  });

  test("a session becomes a line and a note, which every agent is given", {
    tags: name === "codex" ? "quick" : [],
  }, async () => {
    const { box, shop } = await installed(Object.keys(ADAPTERS).join());
    const session = sessionOf(box, name, shop);
    await session.fire("end");
    expect(box.lines()).toEqual([
      expect.stringContaining(`\`${session.id}\` [[shop]] (main) — 1 exchange, 1 file edited`),
    ]);
    expect(box.notes()).toMatchObject([{ session_id: session.id, text: expect.stringContaining("integer cents") }]);
    expect((await box.json(["why", box.notes()[0].path])).resume).toContain(`${adapter.resume} ${session.id}`);
    for (const other of Object.keys(ADAPTERS)) {
      const prompt = "why are cart totals in integer cents and not floats?";
      expect(await sessionOf(box, other, shop).fire("prompt", { prompt })).toContain("integer cents");
    }
  });

  test("rules, commands and edits bring their notes", async () => {
    const { box, shop } = await installed(name);
    const notes = [
      { title: "Write in British English", body: "The customers are British.", always: true },
      { title: "Deploys need the VPN", body: "They hang without it.", on_command: ["make deploy"] },
      { title: "The schema is generated", body: "Change the model instead.", on_edit: ["schema.sql"] },
    ];
    await box.json(["save"], { cwd: shop, input: JSON.stringify({ notes }) });
    const { fire } = sessionOf(box, name, shop);
    expect(await fire("start", { source: "startup" })).toContain("British English");
    expect(await fire("tool", agent.command("make test"))).toBe("");
    expect(await fire("tool", agent.command("make deploy"))).toContain("Deploys need the VPN");
    expect(await fire("tool", agent.edit(shop, "schema.sql"))).toContain("The schema is generated");
  });

  test("its commands are an agent's, and it reads no other vendor's conversation without agreement", async () => {
    const box = new Sandbox({ llm_backend: "offline" });
    const shop = box.repository("shop");
    const names = Object.keys(ADAPTERS);
    const decisions = ["tabs for indentation", "Redis for the queue", "cents for every price"];
    for (const [at, id] of names.entries()) {
      const prompt = `We decided to use ${decisions[at]}, because it is simple.`;
      await box.json(["capture", sessionOf(box, id, shop, { id, prompt, reply: "The walrus agrees." }).path]);
    }
    expect(isRunByAgent({ env: agent.shell })).toBe(true);
    const { call, client } = await connect(box, shop, agent.client);
    // Gemini CLI rejects a list without this, and the others would read it in place of the text.
    const { structuredContent } = await client.callTool({ name: "memento_list", arguments: {} });
    expect(structuredContent !== undefined).toBe(name === "gemini");
    const idsIn = (results) => results.map(({ session_id }) => session_id).sort();
    const search = async (env) => idsIn(await box.json(["search", "--sessions", "walrus"], { env }));
    const read = async () => {
      const cited = await Promise.all(box.notes().map(({ path }) => call("why", { path })));
      const stories = await Promise.all(names.map((path) => call("why", { path })));
      return [
        await search(agent.shell),
        idsIn(await call("search_sessions", { query: "walrus" })),
        idsIn(cited.filter((found) => JSON.stringify(found).includes("walrus"))),
        idsIn(stories.filter(({ turns }) => turns.length > 0)),
      ];
    };
    expect([await search(), ...(await read())]).toEqual([names, ...Array(4).fill([name])]);
    box.configure({ cross_vendor_agents: names.filter((one) => one !== "claude") });
    expect(await read()).toEqual(Array(4).fill(name === "claude" ? names : [name]));
    box.configure({ cross_vendor_agents: names });
    expect(await read()).toEqual(Array(4).fill(names));
    box.configure({ exclude: [shop] });
    const why = async (env) => JSON.stringify(await box.json(["why", box.notes()[0].path], { env })).includes("walrus");
    expect([await why(), await why(agent.shell)]).toEqual([true, false]);
  });

  test("a standing fact is kept when the turn ends", async () => {
    const { box, shop } = await installed(name);
    await sessionOf(box, name, shop, { prompt: "From now on, always use pnpm in this project." }).fire("stop");
    expect(box.read("memory.md")).toMatch(/use pnpm/);
    expect(box.read("memory.md")).not.toMatch(/Fridays/);
  });

  test("a session that was killed is swept, and one that is open or was switched off is not", async () => {
    const { box, shop } = await installed(name);
    const [killed, open, off] = [1, 2, 3].map(() => sessionOf(box, name, shop));
    // The shell stands for the agent, and is gone once the hook has run.
    const parent = (command) => `export CLAUDE_PID=$$; (${command}); true`;
    const alive = { CLAUDE_PID: String(process.pid) };
    await off.fire("start", {}, { parent, env: { MEMENTO_DISABLE: "1" } });
    await killed.fire("start", {}, { parent });
    await open.fire("start", {}, { env: alive });
    expect(box.lines()).toEqual([expect.stringContaining(killed.id)]);
  });

  test("nothing is kept of an excluded folder, a pause or a forgotten session", async () => {
    const { box, shop } = await installed(name, { exclude: ["~/client"] });
    await sessionOf(box, name, box.repository("client")).fire("end");
    await box.json(["pause"]);
    const paused = sessionOf(box, name, shop, { id: randomUUID() });
    await box.json(["resume"]);
    await paused.fire("end");
    expect(box.lines()).toEqual([]);

    const session = sessionOf(box, name, shop, { time: Date.now() });
    await session.fire("end");
    expect(box.notes()).toHaveLength(1);
    await box.json(["forget", "--session", session.id, "--yes"]);
    await session.fire("end");
    expect([box.lines(), box.notes()]).toEqual([[], []]);
  });

  test("install keeps the user's own entries, doctor misses a hook, and uninstall restores each byte", async () => {
    const box = new Sandbox({ llm_backend: "offline" });
    const own = { hooks: { [agent.events.end]: [{ hooks: [{ type: "command", command: "say bye" }] }] } };
    const theirs = {
      [agent.serversFile]: agent.serversFile.endsWith(".toml")
        ? '# Mine\r\n[mcp_servers.docs]\r\ncommand = "docs"'
        : '{ "mcpServers": { "docs": { "command": "docs" } } }',
      [agent.hooksFile]: JSON.stringify(own, null, "\t"),
    };
    const read = () => Object.fromEntries(Object.keys(theirs).map((file) => [file, box.read(join(box.home, file))]));
    for (const [file, text] of Object.entries(theirs)) box.write(join(box.home, file), text);
    await box.install("--agent", name);
    const after = read();
    expect(JSON.parse(after[agent.hooksFile]).hooks[agent.events.end]).toMatchObject([
      own.hooks[agent.events.end][0],
      {},
    ]);
    expect(after[agent.serversFile]).toContain("memento/bin/memento");
    // A command that named a version or this home would change, and Codex would want it trusted again.
    expect(JSON.stringify(JSON.parse(after[agent.hooksFile]).hooks)).not.toMatch(/\d+\.\d+\.\d+|memento-test/);
    expect((await box.install()).steps).toEqual([]);

    box.write(join(box.home, agent.hooksFile), theirs[agent.hooksFile]);
    const { stdout } = await box.run(["doctor", "--json"]);
    expect(stdout).toContain(`not in ~/${agent.hooksFile}: SessionStart`);
    await box.run(["doctor", "--fix"]);
    expect(read()).toEqual(after);

    await box.json(["uninstall"]);
    expect(read()).toEqual(theirs);
  });

  test("uninstall removes the files and folders that install made", async () => {
    const { box } = await installed(name);
    await box.json(["uninstall"]);
    expect(filesUnder(box.home).filter((file) => !/^(?:memento|shop|\.config)\//.test(file))).toEqual([]);
    expect(existsSync(adapter.folder({}, box.home))).toBe(false);
  });
});
