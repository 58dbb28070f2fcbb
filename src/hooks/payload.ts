import { fstatSync, readFileSync, readSync } from "node:fs";
import { parseJsonObject } from "../core/files.js";
import { LIMITS, tooLarge } from "../core/limits.js";

/** Claude Code writes the payload at once, so a longer silence means that none is coming. */
const SILENCE_MS = 500;

export type Payload = Record<string, unknown>;

export function field(payload: Payload, name: string): string | undefined {
  const value = payload[name];
  return typeof value === "string" && value !== "" ? value : undefined;
}

interface PipeBinding {
  Pipe: new (type: number) => { open(descriptor: number): number };
}

/**
 * What is already waiting in the pipe is nearly always the whole payload. `process.stdin` would load Node's network
 * stack for it, which takes a fifth of a hook's own time. Opening the pipe makes it non-blocking, so the read never
 * waits.
 */
function readWaiting(): Buffer {
  const buffer = Buffer.allocUnsafe(256 * 1024);
  try {
    const { Pipe } = (process as unknown as { binding(name: string): PipeBinding }).binding("pipe_wrap");
    return buffer.subarray(0, new Pipe(0).open(0) === 0 ? readSync(0, buffer) : 0);
  } catch {
    // Nothing has come yet, or this Node has no such binding.
    return buffer.subarray(0, 0);
  }
}

/** The promise resolves as soon as a whole object has come, whether or not standard input ever closes. */
export function readPayload(): Promise<Payload | undefined> {
  const refusal = (): Error => tooLarge("The hook's input", LIMITS.stdinBytes, "It was ignored.");
  return new Promise((resolve, reject) => {
    const stats = fstatSync(0);
    if (stats.isFile()) {
      if (stats.size > LIMITS.stdinBytes) throw refusal();
      resolve(parseJsonObject(readFileSync(0, "utf8")));
      return;
    }
    const chunks = stats.isFIFO() || stats.isSocket() ? [readWaiting()] : [];
    const whole = chunks[0]?.length ? parseJsonObject(chunks[0].toString()) : undefined;
    if (whole) return resolve(whole);
    let size = chunks[0]?.length ?? 0;
    // On a loaded machine the timer can be due before the input is even polled for; the immediate lets that happen.
    const silence = setTimeout(() => {
      const before = size;
      setImmediate(() => size === before && resolve(undefined));
    }, SILENCE_MS);
    process.stdin
      .on("data", (chunk: Buffer) => {
        silence.refresh();
        size += chunk.length;
        if (size > LIMITS.stdinBytes) return reject(refusal());
        chunks.push(chunk);
        const mayBeWhole = /^\s*$|\}\s*$/.test(chunk.toString("latin1", Math.max(0, chunk.length - 16)));
        const payload = mayBeWhole && parseJsonObject(Buffer.concat(chunks).toString());
        if (payload) resolve(payload);
      })
      .on("end", () => resolve(undefined))
      .on("error", reject);
  });
}
