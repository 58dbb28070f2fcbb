import { createRequire } from "node:module";
import { join } from "node:path";

/* The runtime is installed on request and is no dependency of ours, so the little that we use of it is typed here. */

export interface Tensor<Data = unknown> {
  data: Data;
  dims: readonly number[];
}

export interface Session {
  inputNames: readonly string[];
  outputNames: readonly string[];
  run<Data>(inputs: Record<string, Tensor>): Promise<Record<string, Tensor<Data>>>;
}

export interface Tokenizer {
  encode(
    text: string,
    options: { text_pair?: string; add_special_tokens?: boolean; return_token_type_ids?: boolean },
  ): { ids: number[]; token_type_ids?: number[] };
}

export interface Runtime {
  Tensor: new (type: "int64" | "uint8", data: BigInt64Array | Uint8Array, dims: number[]) => Tensor;
  Tokenizer: new (definition: object, config: object) => Tokenizer;
  /** `graph` is an ONNX file, or its content. */
  openSession(graph: string | Uint8Array): Promise<Session>;
}

interface OnnxRuntime extends Pick<Runtime, "Tensor"> {
  InferenceSession: { create(graph: string | Uint8Array, options: object): Promise<Session> };
}

/** One thread is enough: our texts are short, and the other cores belong to the user's work. */
const SESSION_OPTIONS = { intraOpNumThreads: 1, interOpNumThreads: 1, enableMemPattern: false, logSeverityLevel: 4 };

export function loadRuntime(folder: string): Runtime {
  // Otherwise the runtime keeps a device id and a store of usage events under ~/.cache/Microsoft, to send to its maker.
  // biome-ignore lint/style/noProcessEnv: native code reads it from there
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const load = createRequire(join(folder, "package.json"));
  const { Tensor, InferenceSession } = load("onnxruntime-node") as OnnxRuntime;
  const { Tokenizer } = load("@huggingface/tokenizers") as Pick<Runtime, "Tokenizer">;
  return { Tensor, Tokenizer, openSession: (graph) => InferenceSession.create(graph, SESSION_OPTIONS) };
}
