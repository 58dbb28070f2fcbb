/* This module writes ONNX files, which are protocol buffers. The numbers given to `field` are those of onnx.proto. */

export const ELEMENT = { float: 1, uint8: 2, int8: 3, int32: 6, int64: 7 } as const;
type Element = keyof typeof ELEMENT;

const FILE_VERSION = 8;
const OPERATOR_SETS = { "": 17, "com.microsoft": 1 };
const ATTRIBUTE = { float: 1, integer: 2 };

function varint(value: number): Buffer {
  const bytes: number[] = [];
  let rest = value;
  for (; rest > 127; rest >>>= 7) bytes.push((rest & 127) | 128);
  return Buffer.from([...bytes, rest]);
}

function field(number: number, value: number | string | Uint8Array | Uint8Array[]): Buffer {
  if (typeof value === "number") return Buffer.concat([varint(number << 3), varint(value)]);
  const parts = typeof value === "string" ? [Buffer.from(value)] : [value].flat();
  const size = parts.reduce((sum, part) => sum + part.length, 0);
  return Buffer.concat([varint((number << 3) | 2), varint(size), ...parts]);
}

function attribute([name, value]: [string, number]): Buffer {
  if (Number.isInteger(value)) return field(5, [field(1, name), field(3, value), field(20, ATTRIBUTE.integer)]);
  const float = Buffer.concat([varint((2 << 3) | 5), new Uint8Array(Float32Array.of(value).buffer)]);
  return field(5, [field(1, name), float, field(20, ATTRIBUTE.float)]);
}

const described = (name: string, element: Element): Buffer[] => [
  field(1, name),
  field(2, field(1, field(1, ELEMENT[element]))),
];

/** Each method adds a value to the graph, and gives the name by which others can take it as an input. */
export class OnnxGraph {
  private readonly parts: Buffer[] = [field(2, "memento")];

  input(name: string, element: Element): string {
    this.parts.push(field(11, described(name, element)));
    return name;
  }

  constant(element: Element, dims: number[], values: ArrayBufferView): string {
    const name = `constant${this.parts.length}`;
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const shape = dims.map((size) => field(1, size));
    this.parts.push(field(5, [...shape, field(2, ELEMENT[element]), field(8, name), field(9, bytes)]));
    return name;
  }

  /** An operator outside the standard set is named with its domain: `com.microsoft:Gelu`. */
  apply(operator: string, inputs: string[], attributes: Record<string, number> = {}): string {
    const name = `value${this.parts.length}`;
    const [type = "", domain = ""] = operator.split(":").reverse();
    const links = [...inputs.map((input) => field(1, input)), field(2, name)];
    this.parts.push(
      field(1, [...links, field(4, type), ...Object.entries(attributes).map(attribute), field(7, domain)]),
    );
    return name;
  }

  toFile(output: string, element: Element): Buffer {
    const sets = Object.entries(OPERATOR_SETS).map(([domain, version]) =>
      field(8, [field(1, domain), field(2, version)]),
    );
    const graph = field(7, [...this.parts, field(12, described(output, element))]);
    return Buffer.concat([field(1, FILE_VERSION), graph, ...sets]);
  }
}
