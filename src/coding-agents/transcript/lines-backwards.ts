import { readSync } from "node:fs";
import { LIMITS } from "../../core/limits.js";

const CHUNK_BYTES = 128 * 1024;
const NEWLINE = 10;

export function readBytes(file: number, from: number, to: number): Buffer {
  const buffer = Buffer.allocUnsafe(to - from);
  return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, from));
}

export function* linesBackwards(file: number, from: number, to: number): Generator<Buffer> {
  let carried: Buffer[] = [];
  for (let position = to; position > from; position -= CHUNK_BYTES) {
    const chunk = readBytes(file, Math.max(from, position - CHUNK_BYTES), position);
    let end = chunk.length;
    for (let at = chunk.lastIndexOf(NEWLINE); at >= 0; at = at > 0 ? chunk.lastIndexOf(NEWLINE, at - 1) : -1) {
      const start = chunk.subarray(at + 1, end);
      yield carried.length > 0 ? Buffer.concat([start, ...carried]) : start;
      carried = [];
      end = at;
    }
    // A line over the limit loses its start, and so is no entry.
    if (carried.length * CHUNK_BYTES < LIMITS.transcriptLineBytes) carried.unshift(chunk.subarray(0, end));
  }
  yield Buffer.concat(carried);
}
