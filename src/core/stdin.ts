import type { Readable } from "node:stream";
import { LIMITS, tooLarge } from "./limits.js";

export async function readAll(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.stdinBytes) throw tooLarge("Standard input", LIMITS.stdinBytes, "Send it in smaller parts.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
