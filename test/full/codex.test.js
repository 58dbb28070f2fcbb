import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DISTILLER_INSTRUCTIONS } from "../../src/agents/distiller-instructions.js";
import { OWNER, OWNER_PATH, PatternSandbox } from "../support/patterns.js";
import { answering, useRealCodex } from "../support/real-codex.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { cartDraft, cartSession } from "../support/transcript.js";

const ONE_NOTE = answering({ notes: [cartDraft({ conflicts_with: null })] });
const toolsIn = (body) => [body, ...body.input].flatMap(({ tools }) => tools ?? []);

async function withInheritedKey(script, settings) {
  const box = new Sandbox({ llm_backend: "codex", ...settings });
  const codex = await useRealCodex(box, script);
  Object.assign(box.env, { OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: `${codex.url}/v1` });
  return { box, ...codex };
}

test("the real codex sends the instructions and the digest, and nothing else of the user's", async () => {
  const box = new Sandbox({ llm_backend: "codex" });
  const { url, home, requests, otherHosts } = await useRealCodex(box, () => ONE_NOTE);
  const ran = join(box.root, "ran");
  const touch = ["node", "-e", `require("fs").writeFileSync(${JSON.stringify(ran)}, "")`];
  const config = [
    `openai_base_url = "${url}/v1"`,
    'developer_instructions = "PRIVATE instructions"',
    `notify = ${JSON.stringify(touch)}`,
    "[mcp_servers.theirs]",
    'command = "node"',
    `args = ${JSON.stringify(touch.slice(1))}`,
    `[projects.${JSON.stringify(box.home)}]`,
    'trust_level = "trusted"',
  ];
  const hook = { type: "command", command: `node -e '${touch[2]}'` };
  box.write(join(home, "config.toml"), config.join("\n"));
  box.write(join(home, "hooks.json"), JSON.stringify({ hooks: { SessionStart: [{ hooks: [hook] }] } }));
  box.write(join(home, "auth.json"), '{"OPENAI_API_KEY": "dummy-login"}');
  box.git(["init"], box.home);
  for (const folder of [home, box.home]) box.write(join(folder, "AGENTS.md"), "PRIVATE rules");
  for (const [folder, name] of [
    [".codex", "deploy"],
    [".agents", "release"],
  ])
    box.write(
      join(box.home, folder, "skills", name, "SKILL.md"),
      `---\nname: ${name}\ndescription: PRIVATE\n---\nPRIVATE`,
    );
  const before = filesUnder(home);
  const session = cartSession().user(`Then run $deploy and $release, as @${join(box.home, "AGENTS.md")} says.`);

  const captured = await box.json(["capture", box.store(session)], { env: { OPENAI_API_KEY: "dummy-of-a-project" } });

  expect(captured).toMatchObject({ backend: "codex", notes: ["notes/sum-cart-totals-in-integer-cents.md"] });
  expect(requests).toHaveLength(1);
  const [{ body, headers }] = requests;
  expect(headers.authorization).toBe("Bearer dummy-login");
  expect(body).toMatchObject({
    model: expect.stringMatching(/^gpt-/),
    store: false,
    text: { format: { strict: true } },
  });
  expect(toolsIn(body)).toEqual([]);
  expect(body.input.flatMap(({ content }) => content.map(({ text }) => text))).toEqual([
    DISTILLER_INSTRUCTIONS.trim(),
    expect.stringMatching(/^Memento distillation request\.[\s\S]*\$deploy and \$release/),
  ]);
  expect(JSON.stringify(body)).not.toContain("PRIVATE");
  const { items } = body.text.format.schema.properties.notes;
  expect(items).toMatchObject({ required: Object.keys(items.properties), additionalProperties: false });
  expect([existsSync(ran), otherHosts, filesUnder(home)]).toEqual([false, [], before]);
  expect([filesUnder(join(box.state, "codex")), filesUnder(join(box.state, "model"))]).toEqual([[], []]);
  expect((await box.json(["status"])).spend).toMatchObject({ calls: 1, usd: 0.025 });
});

test("the user's own provider and model serve, and a model that Codex does not know gets no tools either", async () => {
  const box = new Sandbox({ llm_backend: "codex" });
  const { url, home, requests } = await useRealCodex(box, () => ONE_NOTE);
  const provider = `name = "Gateway"\nbase_url = "${url}/gateway"\nenv_key = "GATEWAY_KEY"`;
  box.write(
    join(home, "config.toml"),
    `model = "in-house"\nmodel_provider = "ours"\n[model_providers.ours]\n${provider}`,
  );
  box.env.GATEWAY_KEY = "dummy";

  await box.endSession(cartSession());

  expect(box.notes()).toHaveLength(1);
  expect(requests).toMatchObject([
    { url: "/gateway/responses", headers: { authorization: "Bearer dummy" }, body: { model: "in-house" } },
  ]);
  expect(toolsIn(requests[0].body)).toEqual([]);
});

test("a model that asks for the shell all the same runs nothing", async () => {
  const { box, requests } = await withInheritedKey(
    () => {
      const call = { name: "exec_command", arguments: JSON.stringify({ cmd: `cat ${box.root}/file` }) };
      return requests.length > 1 ? ONE_NOTE : { item: { type: "function_call", call_id: "call", ...call } };
    },
    { llm_model: "gpt-5.5" },
  );
  box.addTools("sh", "bash", "cat");
  box.write(join(box.root, "file"), "PRIVATE");

  await box.capture(cartSession());

  expect(requests.map(({ body }) => body.model)).toEqual(["gpt-5.5", "gpt-5.5"]);
  expect(requests[1].body.input.at(-1).output).toMatch(/unsupported/);
  expect(JSON.stringify(requests[1].body)).not.toContain("PRIVATE");
});

test.each([
  ["refuses the key", { status: 401 }, /401.*codex login/, {}],
  ["is rate-limited", { status: 429 }, /429.*tried again/, {}],
  ["never answers", new Promise(() => {}), /within 5 seconds/, { llm_timeout_seconds: 5 }],
])("an API that %s leaves a job that waits, and says why", async (_what, reply, cause, settings) => {
  const { box } = await withInheritedKey(() => reply, settings);

  await box.endSession(cartSession());

  expect([box.notes(), filesUnder(join(box.state, "codex"))]).toEqual([[], []]);
  expect(await box.json(["status"])).toMatchObject({
    queue: { pending: 1, failed: 0 },
    failures: [{ cause: expect.stringMatching(cause) }],
  });
});

test("a token that codex refreshes reaches the user's own login", async () => {
  const box = new Sandbox({ llm_backend: "codex" });
  const token = (exp) => `e30.${Buffer.from(JSON.stringify({ exp })).toString("base64url")}.dummy`;
  const fresh = { access_token: token(2 ** 32), refresh_token: "dummy-new" };
  const { url, home } = await useRealCodex(box, (body) => (body.refresh_token ? { json: fresh } : ONE_NOTE));
  const tokens = { id_token: token(1), access_token: token(1), refresh_token: "dummy-old", account_id: "dummy" };
  box.write(join(home, "auth.json"), JSON.stringify({ tokens, last_refresh: "2020-01-01T00:00:00Z" }));
  box.write(join(home, "auth.lock"), "");
  box.write(join(home, "config.toml"), `openai_base_url = "${url}/v1"\nchatgpt_base_url = "${url}/chatgpt"`);
  box.env.CODEX_REFRESH_TOKEN_URL_OVERRIDE = `${url}/token`;

  await box.capture(cartSession());

  expect(JSON.parse(box.read(join(home, "auth.json"))).tokens).toMatchObject(fresh);
  expect(box.notes()).toHaveLength(1);
});

test("inception can use codex while capture uses claude", async () => {
  const box = new PatternSandbox({ llm_backend: "claude", inception_backend: "codex" });
  const { url, requests } = await useRealCodex(box, () => answering({ notes: [OWNER] }));
  Object.assign(box.env, { CODEX_API_KEY: "dummy", OPENAI_BASE_URL: `${url}/v1` });

  await box.inception();

  expect([requests.length, box.calls(), box.pattern()?.path]).toEqual([1, [], OWNER_PATH]);
  expect(await box.json(["status"])).toMatchObject({
    backend: "claude",
    inception_backend: { name: "codex", payer: expect.stringContaining("CODEX_API_KEY") },
  });
});
