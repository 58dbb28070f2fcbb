import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { isObject, parseJsonObject } from "../core/files.js";
import { steadyNow } from "../core/time.js";
import { type Run, runInGroup } from "../processes/process-group.js";
import { withCodexHome } from "./codex-home.js";
import { catalogueWithoutTools, ISOLATION, skillsOff } from "./codex-isolation.js";
import { LOG_IN_TO_CODEX, resolveCodexLogin } from "./codex-login.js";
import { jsonIn, type Model, type ModelResult, WILL_RETRY } from "./model.js";
import { CODEX_DEFAULT, priceOf } from "./prices.js";
import { strictSchema, withoutPlaceholders } from "./strict-schema.js";

const EXEC = ["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"];
/** An `error` item is a warning, such as one about a setting. */
const WITHOUT_TOOLS = ["agent_message", "reasoning", "error"];

const objectOf = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {});

function costOf(usage: unknown, name: string): number | undefined {
  const { input_tokens: input, output_tokens: output } = objectOf(usage);
  // A provider that reports no usage shows as zeros.
  return typeof input === "number" && typeof output === "number" && input > 0
    ? priceOf(name, input, output)
    : undefined;
}

function refusal(said: string): ModelResult {
  const needsLogin = /\b401\b|not logged in|(?:log|sign) ?in again/i.test(said);
  return {
    usd: needsLogin || /\bstatus:? [45]\d\d\b|usage limit/i.test(said) ? 0 : undefined,
    failure: `codex failed: ${said}`,
    hint: needsLogin ? `${LOG_IN_TO_CODEX}, then \`memento work --retry\`.` : WILL_RETRY,
  };
}

function interpret({ stdout, stderr, exitCode, timedOut, summary }: Run, name: string, seconds: number): ModelResult {
  if (timedOut) return { failure: `codex did not answer within ${seconds} seconds`, hint: WILL_RETRY };
  const events = stdout.split("\n").map((line) => parseJsonObject(line) ?? {});
  const ending = events.findLast(({ type }) => type === "turn.completed" || type === "turn.failed");
  if (!ending) {
    const complaint = stderr.replace(/^WARNING: .*/gm, "").trim();
    const said = events.findLast(({ type }) => type === "error")?.message || complaint || stdout.trim() || summary;
    return { failure: `codex gave no result (exit ${exitCode ?? "none"}): ${said || "nothing"}`, hint: WILL_RETRY };
  }
  if (ending.type === "turn.failed") return refusal(String(objectOf(ending.error).message ?? "no reason given"));
  const usd = costOf(ending.usage, name);
  const items = events.map(({ item }) => item).filter(isObject);
  const tool = items.find(({ type }) => !WITHOUT_TOOLS.includes(String(type)));
  if (tool)
    return {
      usd,
      failure: `codex let the model use a tool (${tool.type}), so its answer is not used`,
      hint: "Upgrade Codex and Memento, or set another llm_backend.",
    };
  const text = String(items.findLast(({ type }) => type === "agent_message")?.text ?? "nothing");
  const answer = jsonIn(text);
  return answer ? { usd, answer } : { usd, failure: `codex did not answer in JSON: ${text}`, hint: WILL_RETRY };
}

export function codexModel(context: Context, path: string, name: string): Model {
  const { folders } = context;
  const { env, connection, files } = resolveCodexLogin(context);
  const seconds = context.settings.llm_timeout_seconds;
  let catalogue: string | undefined;
  return {
    backend: "codex",
    name,
    ask: ({ system, prompt, schema }) =>
      withCodexHome(folders, files, async (home) => {
        const deadline = steadyNow() + seconds * 1000;
        const put = (file: string, text: string): string => {
          writeFileSync(join(home, file), text, { mode: 0o600 });
          return join(home, file);
        };
        const run = (args: string[], settings: string[], input?: string): Promise<Run> => {
          put("config.toml", [...ISOLATION, ...settings, connection, ""].join("\n"));
          const options = { env: { ...env, CODEX_HOME: home }, input, timeoutMs: deadline - steadyNow() };
          return runInGroup(folders, [path, ...args], options);
        };

        if (!catalogue) {
          const listing = await run(["debug", "models"], []);
          if (listing.timedOut) return interpret(listing, name, seconds);
          catalogue = catalogueWithoutTools(listing.stdout);
        }
        const settings = [
          skillsOff(prompt),
          `model_instructions_file = ${JSON.stringify(put("instructions.md", system))}`,
          ...(catalogue ? [`model_catalog_json = ${JSON.stringify(put("models.json", catalogue))}`] : []),
        ];
        const shape = ["--output-schema", put("schema.json", JSON.stringify(strictSchema(schema)))];
        const model = name === CODEX_DEFAULT ? [] : ["--model", name];
        const result = interpret(await run([...EXEC, ...shape, ...model, "-"], settings, prompt), name, seconds);
        return "answer" in result ? { ...result, answer: withoutPlaceholders(result.answer, schema) } : result;
      }),
  };
}
