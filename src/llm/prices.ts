const ALIASES: Record<string, string> = {
  haiku: "claude-haiku-5-5",
  sonnet: "claude-sonnet-5-6",
  opus: "claude-opus-5-6",
};

/** Prices are in dollars per million input and output tokens, as Claude Code 2.1.358 bills them. */
const PRICES: Record<string, [number, number]> = {
  "claude-haiku-5-5": [0.1, 0.5],
  "claude-sonnet-5-6": [2, 10],
  "claude-opus-5-6": [4, 20],
};
/** A model that we do not know is taken to be expensive, so that the cap errs on the user's side. */
const UNKNOWN_PRICE: [number, number] = [10, 50];

const CHARS_PER_TOKEN = 3;
const TYPICAL_ANSWER_TOKENS = 1500;

export const isAlias = (name: string): boolean => Object.hasOwn(ALIASES, name);

export const modelId = (name: string): string => (isAlias(name) ? String(ALIASES[name]) : name);

/** This name stands for the model that Codex chooses by itself. */
export const CODEX_DEFAULT = "codex-default";

/** `llm_model` and `import_model` name Claude's models unless changed, which Codex does not have. */
export const codexModelName = (name: string): string =>
  /^(?:(?:haiku|sonnet|opus|opusplan|default)(?:\[\w+\])?$|claude-)/i.test(name) ? CODEX_DEFAULT : name;

export function priceOf(name: string, inputTokens: number, outputTokens: number): number {
  const [input, output] = PRICES[modelId(name)] ?? UNKNOWN_PRICE;
  return (inputTokens * input + outputTokens * output) / 1e6;
}

export function estimateCost(name: string, promptChars: number, calls = 1): number {
  return priceOf(name, promptChars / CHARS_PER_TOKEN, calls * TYPICAL_ANSWER_TOKENS);
}

export const dollars = (usd: number): string => (usd > 0 && usd < 0.005 ? "under $0.01" : `$${usd.toFixed(2)}`);
