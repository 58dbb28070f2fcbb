import * as z from "zod";
import type { Context } from "../config/context.js";
import { isObject, parseJsonObject } from "../core/files.js";
import { type Run, runInGroup } from "../processes/process-group.js";
import { isolationFlags } from "./claude-isolation.js";
import { resolveLogin } from "./claude-login.js";
import { lacksModel } from "./fallback-models.js";
import { type Model, type ModelResult, WILL_RETRY } from "./model.js";

/** This name stands for the model that claude chooses by itself. */
export const CLAUDE_DEFAULT = "claude-default";

/**
 * `claude` fails a whole answer for one item that misses the schema, so for items the schema only advises. Nor may a
 * list be lost for the lack of a field that follows it.
 */
function advisorySchema(schema: z.ZodType): string {
  const { $schema: _rejectedByClaude, ...json } = z.toJSONSchema(schema, {
    override({ jsonSchema, path }) {
      if (!path.includes("items")) return;
      if (jsonSchema.enum) jsonSchema.description = `One of: ${jsonSchema.enum.join(", ")}`;
      for (const rule of ["required", "enum", "additionalProperties", "minimum", "maximum"]) delete jsonSchema[rule];
    },
  });
  return JSON.stringify({ ...json, required: json.required?.slice(0, 1) });
}

/** With `verbose` in the user's settings, the result is the last of an array of messages. */
function resultOf(stdout: string): Record<string, unknown> | undefined {
  const { printed } = parseJsonObject(`{"printed":${stdout}}`) ?? {};
  const result = Array.isArray(printed) ? printed.at(-1) : printed;
  return isObject(result) ? result : undefined;
}

const unknownOption = (stderr: string): string | undefined => /unknown option\W+?(--[\w-]+)/i.exec(stderr)?.[1];

function interpret({ stdout, stderr, exitCode, timedOut, summary }: Run, seconds: number): ModelResult {
  if (timedOut) return { failure: `claude did not answer within ${seconds} seconds`, hint: WILL_RETRY };
  const result = resultOf(stdout);
  if (!result) {
    const option = unknownOption(stderr);
    if (option)
      return {
        usd: 0,
        failure: `This Claude Code is too old: it lacks ${option}`,
        hint: "Run `claude update`, then `memento work --retry`.",
      };
    const said = stderr.trim() || stdout.trim() || summary || "nothing";
    return { failure: `claude gave no result (exit ${exitCode ?? "none"}): ${said}`, hint: WILL_RETRY };
  }
  const usd = typeof result.total_cost_usd === "number" ? result.total_cost_usd : undefined;
  const said = String(result.result ?? result.subtype ?? "nothing");
  if (result.is_error) {
    const needsLogin = result.api_error_status === 401 || /not logged in|\/login/i.test(said);
    const hint = needsLogin ? "Log in to claude, then run `memento work --retry`." : WILL_RETRY;
    return {
      usd,
      failure: `claude failed${result.api_error_status ? ` (${result.api_error_status})` : ""}: ${said}`,
      hint,
      lacksModel: lacksModel(result.api_error_status, said),
    };
  }
  if (result.structured_output === undefined)
    return { usd, failure: `claude answered in prose: ${said}`, hint: WILL_RETRY };
  return { usd, answer: result.structured_output };
}

/** The returned function opens any model of one login by its name. */
export async function claudeModels(context: Context, path: string): Promise<(name: string) => Model> {
  const { env } = await resolveLogin(context, path);
  const seconds = context.settings.llm_timeout_seconds;
  let hasSafeMode = true;
  return (name) => ({
    backend: "claude",
    name,
    async ask({ system, prompt, schema }) {
      const model = name === CLAUDE_DEFAULT ? [] : ["--model", name];
      const options = [...model, "--system-prompt", system, "--json-schema", advisorySchema(schema)];
      const call = (): Promise<Run> =>
        runInGroup(context.folders, [path, ...isolationFlags(env, hasSafeMode), ...options], {
          env,
          input: prompt,
          timeoutMs: seconds * 1000,
        });
      const run = await call();
      if (!hasSafeMode || unknownOption(run.stderr) !== "--safe-mode") return interpret(run, seconds);
      hasSafeMode = false;
      return interpret(await call(), seconds);
    },
  });
}
