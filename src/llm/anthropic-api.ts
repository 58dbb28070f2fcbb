import { Anthropic, APIError } from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import type { Context } from "../config/context.js";
import { fetchFor, networkReason } from "../core/http.js";
import { findApiAccess } from "./api-access.js";
import { lacksModel } from "./fallback-models.js";
import { jsonIn, type Model, type ModelResult, WILL_RETRY } from "./model.js";
import { modelId, priceOf } from "./prices.js";

const MAX_ANSWER_TOKENS = 16_000;

function interpret({ content, stop_reason, usage }: Anthropic.Message, name: string): ModelResult {
  const usd = usage && priceOf(name, usage.input_tokens, usage.output_tokens);
  if (stop_reason !== "end_turn") return { usd, failure: `The model stopped early (${stop_reason})`, hint: WILL_RETRY };
  const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
  const answer = jsonIn(text);
  return answer ? { usd, answer } : { usd, failure: `The model did not answer in JSON: ${text}`, hint: WILL_RETRY };
}

/** The SDK adds this process's ANTHROPIC_CUSTOM_HEADERS to every request, so those of another address are taken back. */
function customHeaders(wanted = ""): Record<string, string | null> {
  const headersIn = (text: string): [string, string][] =>
    [...text.matchAll(/^([^:\n]+):(.*)$/gm)].map(([, name = "", value = ""]) => [name.trim(), value.trim()]);
  // biome-ignore lint/style/noProcessEnv: This is what the SDK reads, whatever the route of the job.
  const inherited = headersIn(process.env.ANTHROPIC_CUSTOM_HEADERS ?? "").map(([name]) => [name, null]);
  return Object.fromEntries([...inherited, ...headersIn(wanted)]);
}

/** The returned function opens any model at one address by its name. */
export function anthropicModels(context: Context): (name: string) => Model {
  const { llm_timeout_seconds } = context.settings;
  const { address, apiKey, authToken, headers } = findApiAccess(context);
  const timeout = Math.min(Math.ceil(llm_timeout_seconds * 1000), 2 ** 31 - 1);
  const client = new Anthropic({
    apiKey: apiKey ?? null,
    authToken: authToken ?? null,
    baseURL: address,
    fetch: fetchFor(context.env),
    defaultHeaders: customHeaders(headers),
    // The queue retries, and counts each try against the daily cap.
    maxRetries: 0,
    timeout,
  });
  return (name) => ({
    backend: "anthropic-api",
    name,
    async ask({ system, prompt, schema }) {
      try {
        // `parse` is avoided, since it would throw a whole answer away for one bad item.
        const message = await client.messages.create(
          {
            model: modelId(name),
            max_tokens: MAX_ANSWER_TOKENS,
            system,
            messages: [{ role: "user", content: prompt }],
            output_config: { format: zodOutputFormat(schema) },
          },
          // The client's own time-out ends when the headers arrive.
          { signal: AbortSignal.timeout(timeout) },
        );
        return interpret(message, name);
      } catch (error) {
        const status = error instanceof APIError ? error.status : undefined;
        const reason = networkReason(error as Error);
        if (/abort|timed out/i.test(reason) && !status) {
          return { failure: `The API did not answer within ${llm_timeout_seconds} seconds`, hint: WILL_RETRY };
        }
        const hint = status === 401 ? "Check the API key (llm_api_key), then run `memento work --retry`." : WILL_RETRY;
        return {
          usd: error instanceof APIError ? 0 : undefined,
          failure: `The API failed: ${reason}`,
          hint,
          lacksModel: lacksModel(status, reason),
        };
      }
    },
  });
}
