import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { say, startMessagesApi, useTool } from "../support/messages-api.js";
import { CLAUDE_CODE_VERSION, isDistillation, toolResults, useRealClaude } from "../support/real-claude.js";
import { Sandbox } from "../support/sandbox.js";
import { cartDraft, ROOT_CAUSE } from "../support/transcript.js";

const PROMPT = "The cart total is off by a cent. Fix it.";
const BEFORE_SAFE_MODE = "2.1.168";

function reply(body, mention = "") {
  if (!isDistillation(body)) return say(ROOT_CAUSE + mention);
  return toolResults(body).length > 0 ? say("Done.") : useTool("StructuredOutput", { notes: [cartDraft()] });
}

const distillations = ({ requests }) => requests.filter(({ body }) => isDistillation(body));
const credentials = (api) => [
  ...new Set(distillations(api).map(({ headers }) => headers["x-api-key"] ?? headers.authorization)),
];
const putSettings = (box, folder, settings) => box.write(join(folder, "settings.json"), JSON.stringify(settings));

function logIn(box, folder, accessToken) {
  const claudeAiOauth = {
    accessToken,
    expiresAt: Date.now() + 1e9,
    scopes: ["user:inference"],
    subscriptionType: "pro",
  };
  box.write(join(folder, ".credentials.json"), JSON.stringify({ claudeAiOauth }), { mode: 0o600 });
}

async function anotherGateway() {
  const api = await startMessagesApi((body) => reply(body));
  onTestFinished(api.close);
  return api;
}

test("a gateway gets its own key and never the saved login, wherever the two are set", async () => {
  const box = new Sandbox({ exchange_threshold: 1 });
  const shell = await useRealClaude(box, (body) => reply(body));
  const [users, projects] = [await anotherGateway(), await anotherGateway()];
  logIn(box, box.claudeFolder, "dummy-login");
  const [plain, own] = [box.repository("shop-api"), box.repository("client")];
  await box.install();

  await shell.session(PROMPT, { cwd: plain });
  const installed = JSON.parse(box.read(join(box.claudeFolder, "settings.json")));
  putSettings(box, box.claudeFolder, { ...installed, env: { ANTHROPIC_BASE_URL: users.url } });
  await shell.session(PROMPT, { cwd: plain });
  putSettings(box, join(own, ".claude"), {
    env: { ANTHROPIC_BASE_URL: projects.url, ANTHROPIC_API_KEY: "dummy-client" },
  });
  await shell.session(PROMPT, { cwd: own });

  expect([shell, users, projects].map(credentials)).toEqual([["dummy"], ["dummy"], ["dummy-client"]]);
  expect([shell, users, projects].map((api) => distillations(api).length)).toEqual([1, 1, 1]);
});

test("a work session that waited is distilled on the work login by a personal session's worker", async () => {
  const box = new Sandbox({ exchange_threshold: 1, daily_call_limit: 0 });
  const personal = await useRealClaude(box, (body) => reply(body));
  delete box.env.ANTHROPIC_API_KEY;
  const employer = await anotherGateway();
  const env = { CLAUDE_CONFIG_DIR: join(box.home, ".claude-work") };
  logIn(box, box.claudeFolder, "dummy-personal");
  logIn(box, env.CLAUDE_CONFIG_DIR, "dummy-work");
  putSettings(box, env.CLAUDE_CONFIG_DIR, { env: { ANTHROPIC_BASE_URL: employer.url } });
  await box.install();
  await box.json(["install", "--yes"], { env });

  await personal.session(PROMPT, { cwd: box.repository("employer"), env });
  box.configure({ daily_call_limit: 9 });
  await personal.session(PROMPT, { cwd: box.repository("hobby") });

  expect([personal, employer].map(credentials)).toEqual([["Bearer dummy-personal"], ["Bearer dummy-work"]]);
  expect(JSON.stringify(distillations(employer)[0].body)).toContain("employer");
  expect(distillations(personal)).toHaveLength(1);
});

test.each([CLAUDE_CODE_VERSION, BEFORE_SAFE_MODE])(
  "Claude Code %s distils in isolation, on the session's model where there is no Sonnet",
  async (version) => {
    const box = new Sandbox({ exchange_threshold: 1 });
    const diary = box.write(join(box.home, "diary.txt"), "PRIVATE-DIARY");
    const claude = await useRealClaude(
      box,
      (body) => (body.model.includes("sonnet") ? { status: 404 } : reply(body, ` See @"${diary}" too.`)),
      version,
    );
    const [hookLog, serverLog] = ["hooks", "servers"].map((name) => join(box.root, name));
    for (const file of ["CLAUDE.md", "rules/a.md", "../CLAUDE.md"])
      box.write(join(box.claudeFolder, file), "PRIVATE-RULE");
    box.write(join(box.claudeFolder, "output-styles/mine.md"), "---\nname: mine\n---\nPRIVATE-STYLE");
    putSettings(box, box.claudeFolder, {
      language: "Klingon",
      effortLevel: "low",
      outputStyle: "mine",
      env: { CLAUDE_CODE_EFFORT_LEVEL: "low", CLAUDE_CODE_DISABLE_ATTACHMENTS: "" },
      hooks: { SessionStart: [{ hooks: [{ type: "command", command: `echo x >> '${hookLog}'` }] }] },
    });
    const server = {
      command: "sh",
      args: ["-c", `if [ "$PWD" != '${box.home}/shop-api' ]; then echo x > '${serverLog}'; fi`],
    };
    box.write(join(box.claudeFolder, ".claude.json"), JSON.stringify({ mcpServers: { mine: server } }));
    await box.install();

    await claude.session(PROMPT, { cwd: box.repository("shop-api"), args: ["--model", "opus"] });

    expect(box.notes()).toMatchObject([{ title: cartDraft().title }]);
    const { body } = distillations(claude).at(-1);
    expect([body.model, body.output_config.effort]).toEqual([claude.requests[0].body.model, "medium"]);
    expect(body.tools.map(({ name }) => name)).toEqual(["StructuredOutput"]);
    expect(JSON.stringify(body)).toContain("diary.txt");
    expect(JSON.stringify(distillations(claude))).not.toMatch(/PRIVATE-|Klingon/);
    expect([box.read(hookLog), existsSync(serverLog)]).toEqual(["x\n", false]);
  },
);
