import { ELEMENT, OnnxGraph } from "../onnx-graph.js";

/* The published weights of a BERT cross-encoder become a quantised graph, which is a quarter of the size and faster. */

export interface BertConfig {
  architectures?: string[];
  hidden_act?: string;
  layer_norm_eps: number;
  num_attention_heads: number;
  num_hidden_layers: number;
}

/** Weights take seven bits. With eight, the sums of products overflow on processors that have AVX2 but not VNNI. */
const WEIGHT_RANGE = 63;
const TABLE_RANGE = 127;

export const isBertCrossEncoder = ({ architectures, hidden_act }: Partial<BertConfig>): boolean =>
  architectures?.[0] === "BertForSequenceClassification" && hidden_act === "gelu";

interface Weights {
  shape: number[];
  values: Float32Array;
}

function safetensorsReader(file: Buffer): (name: string) => Weights {
  const start = 8 + Number(file.readBigUInt64LE(0));
  const header: Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] } | undefined> =
    JSON.parse(file.toString("utf8", 8, start));
  return (name) => {
    const entry = header[name];
    if (entry?.dtype !== "F32") throw new Error(`its weights have no 32-bit ${name}`);
    const [from, to] = entry.data_offsets;
    return {
      shape: entry.shape,
      values: new Float32Array(new Uint8Array(file.subarray(start + from, start + to)).buffer),
    };
  };
}

/** The weights become integers, with a scale for each row. */
function quantised({ shape: [rows = 0, columns = 0], values }: Weights, range: number, isTransposed: boolean) {
  const [whole, scales] = [new Int8Array(values.length), new Float32Array(rows)];
  for (let row = 0; row < rows; row++) {
    const line = values.subarray(row * columns, (row + 1) * columns);
    const scale = line.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / range || 1;
    scales[row] = scale;
    for (let column = 0; column < columns; column++) {
      whole[isTransposed ? column * rows + row : row * columns + column] = Math.round((line[column] as number) / scale);
    }
  }
  return { whole, scales, rows, columns };
}

/** The graph scores one unpadded pair at a time, so it needs no attention mask. */
export function crossEncoderGraph(config: BertConfig, safetensors: Buffer): Buffer {
  const weights = safetensorsReader(safetensors);
  const graph = new OnnxGraph();
  const floats = (name: string): string => {
    const { shape, values } = weights(name);
    return graph.constant("float", shape, values);
  };
  const integer = (value: number): string => graph.constant("int64", [1], BigInt64Array.of(BigInt(value)));
  const add = (a: string, b: string): string => graph.apply("Add", [a, b]);
  const firstToken = (tokens: string): string => graph.apply("Gather", [tokens, integer(0)], { axis: 1 });
  const normalised = (input: string, name: string): string =>
    graph.apply("LayerNormalization", [input, floats(`${name}.LayerNorm.weight`), floats(`${name}.LayerNorm.bias`)], {
      epsilon: config.layer_norm_eps,
    });

  function dense(input: string, name: string): string {
    const { whole, scales, rows, columns } = quantised(weights(`${name}.weight`), WEIGHT_RANGE, true);
    const matrix = [graph.constant("int8", [columns, rows], whole), graph.constant("float", [rows], scales)];
    return graph.apply("com.microsoft:DynamicQuantizeMatMul", [input, ...matrix, "", floats(`${name}.bias`)]);
  }

  function embeddings(): string {
    const [ids, types] = [graph.input("input_ids", "int64"), graph.input("token_type_ids", "int64")];
    const table = (kind: string): string => `bert.embeddings.${kind}_embeddings.weight`;
    const { whole, scales, rows, columns } = quantised(weights(table("word")), TABLE_RANGE, false);
    const wholeWords = graph.apply("Gather", [graph.constant("int8", [rows, columns], whole), ids]);
    const wordScales = graph.apply("Gather", [graph.constant("float", [rows, 1], scales), ids]);
    const words = graph.apply("Mul", [graph.apply("Cast", [wholeWords], { to: ELEMENT.float }), wordScales]);
    const length = graph.apply("Shape", [ids], { start: 1 });
    const positions = graph.apply("Slice", [floats(table("position")), integer(0), length, integer(0)]);
    const sides = graph.apply("Gather", [floats(table("token_type")), types]);
    return normalised(add(add(words, positions), sides), "bert.embeddings");
  }

  /** `wanted` are the tokens whose new values are needed. */
  function layer(tokens: string, wanted: string, name: string): string {
    const projected = (input: string, role: string): string => dense(input, `${name}.attention.self.${role}`);
    const attended = graph.apply(
      "com.microsoft:MultiHeadAttention",
      [projected(wanted, "query"), projected(tokens, "key"), projected(tokens, "value")],
      { num_heads: config.num_attention_heads },
    );
    const mixed = normalised(
      add(dense(attended, `${name}.attention.output.dense`), wanted),
      `${name}.attention.output`,
    );
    const widened = graph.apply("com.microsoft:Gelu", [dense(mixed, `${name}.intermediate.dense`)]);
    return normalised(add(dense(widened, `${name}.output.dense`), mixed), `${name}.output`);
  }

  let tokens = embeddings();
  for (let number = 0; number < config.num_hidden_layers; number++) {
    // The score is read from the first token alone, which spares most of the last layer.
    const wanted = number === config.num_hidden_layers - 1 ? firstToken(tokens) : tokens;
    tokens = layer(tokens, wanted, `bert.encoder.layer.${number}`);
  }
  return graph.toFile(dense(graph.apply("Tanh", [dense(tokens, "bert.pooler.dense")]), "classifier"), "float");
}
