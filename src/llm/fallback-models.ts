import type { Model } from "./model.js";
import { isAlias } from "./prices.js";

/** Vertex answers 404 for a model that is not enabled. Bedrock and gateways answer 400 or 403, and name the model. */
export function lacksModel(status: unknown, said: string): boolean {
  const code = status ?? Number(/API Error\b.*?\b(4\d\d)\b/.exec(said)?.[1]);
  return (
    code === 404 || ([400, 401, 403].includes(Number(code)) && /model/i.test(said) && !/token|too long/i.test(said))
  );
}

/**
 * The model is `name`, or the first of `fallbacks` that the provider has. Only an alias gives way: an id is the user's
 * own choice.
 */
export function withFallbackModels(open: (name: string) => Model, name: string, fallbacks: string[]): Model {
  const models = [name, ...(isAlias(name) ? fallbacks : [])].map(open);
  let current = open(name);
  return {
    backend: current.backend,
    get name() {
      return current.name;
    },
    async ask(request) {
      let result = await current.ask(request);
      for (const model of models.filter((other) => other.name !== current.name)) {
        if (!("failure" in result && result.lacksModel)) break;
        const other = await model.ask(request);
        if ("failure" in other && other.lacksModel) continue;
        [current, result] = [model, other];
      }
      const hint = "Set llm_model and import_model to a model that your provider has, then run `memento work --retry`.";
      return "failure" in result && result.lacksModel ? { ...result, hint } : result;
    },
  };
}
