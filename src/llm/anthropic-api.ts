import Anthropic, { APIError } from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { findApiKey } from "./api-key.js";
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

export function anthropicModel(context: Context, name: string): Model {
  const { llm_api_base, llm_timeout_seconds } = context.settings;
  const apiKey = findApiKey(context)?.key;
  if (!apiKey)
    throw new MementoError(
      "no-backend",
      "anthropic-api has no key, so jobs wait",
      "Set llm_api_key or ANTHROPIC_API_KEY.",
    );
  const timeout = Math.min(Math.ceil(llm_timeout_seconds * 1000), 2 ** 31 - 1);
  const client = new Anthropic({
    apiKey,
    authToken: null,
    // The SDK adds the version itself.
    baseURL: (llm_api_base ?? context.env.ANTHROPIC_BASE_URL)?.replace(/\/v1\/?$/, ""),
    // The queue retries, and counts each try against the daily cap.
    maxRetries: 0,
    timeout,
  });
  return {
    backend: "anthropic-api",
    name,
    async ask({ system, prompt, schema }) {
      try {
        // Not `parse`, which would throw a whole answer away for one bad item.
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
        const reason = (error as Error).message;
        if (/abort|timed out/i.test(reason) && !status) {
          return { failure: `The API did not answer within ${llm_timeout_seconds} seconds`, hint: WILL_RETRY };
        }
        const hint = status === 401 ? "Check the API key, then run `memento work --retry`." : WILL_RETRY;
        return { usd: error instanceof APIError ? 0 : undefined, failure: `The API failed: ${reason}`, hint };
      }
    },
  };
}
