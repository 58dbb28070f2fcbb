import { join } from "node:path";
import { MementoError } from "../core/errors.js";
import { parseJsonObject, readText } from "../core/files.js";
import { graphIn } from "./locations.js";
import type { Runtime, Tensor } from "./runtime.js";

const MOST_TOKENS = 256;
/** No tokenizer gets more from a text this long than `MOST_TOKENS` can hold. */
const MOST_CHARS = MOST_TOKENS * 8;

/**
 * A call returns the model's first output for a text or a pair. It takes one at a time: padding is wasted work on one
 * thread, and a quantised model's answer would depend on the rest of the batch.
 */
export type TextModel = (text: string, pair?: string) => Promise<Tensor<Float32Array>>;

/** The closing separator stays. */
const shortened = (values: number[]): number[] =>
  values.length > MOST_TOKENS ? [...values.slice(0, MOST_TOKENS - 1), ...values.slice(-1)] : values;

export async function loadTextModel(runtime: Runtime, folder: string): Promise<TextModel> {
  const readJson = (name: string) => parseJsonObject(readText(join(folder, name)) ?? "");
  const [graph, definition] = [graphIn(folder), readJson("tokenizer.json")];
  if (!graph || !definition) {
    throw new MementoError("not-found", `${folder} holds no whole model`, "Run `memento semantic on`.");
  }
  const tokenizer = new runtime.Tokenizer(definition, readJson("tokenizer_config.json") ?? {});
  const session = await runtime.openSession(graph);

  return async (text, pair) => {
    const options = { text_pair: pair?.slice(0, MOST_CHARS), return_token_type_ids: true };
    const { ids, token_type_ids = ids.map(() => 0) } = tokenizer.encode(text.slice(0, MOST_CHARS) || " ", options);
    const columns: Record<string, number[]> = { input_ids: ids, token_type_ids, attention_mask: ids.map(() => 1) };
    const inputs = session.inputNames.map((name) => {
      const values = shortened(columns[name] ?? []);
      return [name, new runtime.Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length])];
    });
    const outputs = await session.run<Float32Array>(Object.fromEntries(inputs));
    return outputs[session.outputNames[0] as string] as Tensor<Float32Array>;
  };
}
