import type { Readable, Writable } from "node:stream";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import { describeError } from "../core/errors.js";
import { parseJsonObject } from "../core/files.js";
import { LIMITS, tooLarge } from "../core/limits.js";
import { textResult } from "./tool.js";

const NEWLINE = 10;
/** This much is kept of each end of an oversized message. Its id is at one of them, outside its parameters. */
const END_BYTES = 2048;
const VALUE = String.raw`(?:-?\d+|"(?:[^"\\]|\\.)*")`;
const MEMBER = String.raw`\s*"\w+"\s*:\s*${VALUE}\s*`;
const ID_FIRST = new RegExp(String.raw`^\s*\{(?:${MEMBER},)*?\s*"id"\s*:\s*(${VALUE})\s*,`);
const ID_LAST = new RegExp(String.raw`,\s*"id"\s*:\s*(${VALUE})\s*(?:,${MEMBER})*\}\s*$`);

function refusalOf(head: string, tail: string): JSONRPCMessage | undefined {
  const id = parseJsonObject(`{"id":${(ID_FIRST.exec(head) ?? ID_LAST.exec(tail))?.[1]}}`)?.id;
  if (typeof id !== "string" && typeof id !== "number") return undefined;
  const message = describeError(tooLarge("The message", LIMITS.stdinBytes, "Send less. Nothing was done."));
  const has = (key: string, value: string): boolean => new RegExp(`"${key}"\\s*:\\s*"${value}"`).test(head + tail);
  if (!has("method", String.raw`tools\\?/call`))
    return { jsonrpc: "2.0", id, error: { code: ErrorCode.InvalidRequest, message } };
  // Claude Code would show the user an error from the hook, over nothing but a huge paste.
  const result = has("name", "memento_hook") ? textResult("") : { ...textResult(message), isError: true };
  return { jsonrpc: "2.0", id, result };
}

/**
 * Each message takes one line. The SDK's own transport closes for good at an oversized one; this one refuses it unread
 * and carries on.
 */
export class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onerror?: Transport["onerror"];
  onclose?: Transport["onclose"];
  private pieces: Buffer[] = [];
  private bytes = 0;
  private oversized?: { head: string; tail: Buffer };

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
    private readonly amend: (message: JSONRPCMessage) => JSONRPCMessage,
  ) {}

  async start(): Promise<void> {
    this.input.on("error", (error) => this.onerror?.(error));
    this.input.on("data", (chunk: Buffer) => {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        this.add(chunk.subarray(start, end));
        this.endLine();
        start = end + 1;
      }
      this.add(chunk.subarray(start));
    });
  }

  private add(piece: Buffer): void {
    this.pieces.push(piece);
    this.bytes += piece.length;
    if (this.bytes <= LIMITS.stdinBytes) return;
    const kept = Buffer.concat([this.oversized?.tail ?? Buffer.alloc(0), ...this.pieces.splice(0)]);
    this.oversized = {
      head: this.oversized?.head ?? kept.toString("utf8", 0, END_BYTES),
      tail: kept.subarray(-END_BYTES),
    };
  }

  private endLine(): void {
    const { oversized, pieces } = this;
    Object.assign(this, { pieces: [], bytes: 0, oversized: undefined });
    if (oversized) {
      const refusal = refusalOf(oversized.head, oversized.tail.toString());
      if (refusal) void this.send(refusal);
      return;
    }
    const { data } = JSONRPCMessageSchema.safeParse(parseJsonObject(Buffer.concat(pieces).toString()));
    if (data) this.onmessage?.(this.amend(data));
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve) => this.output.write(`${JSON.stringify(message)}\n`, () => resolve()));
  }

  async close(): Promise<void> {
    this.input.destroy();
    this.onclose?.();
  }
}
