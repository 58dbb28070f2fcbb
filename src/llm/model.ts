import type { ZodType } from "zod";
import { parseJsonObject } from "../core/files.js";

export interface ModelRequest {
  system: string;
  prompt: string;
  /** The model is asked for this shape. Checking the answer is left to the caller, which may keep part of it. */
  schema: ZodType;
}

/** A failed call can cost money too. `usd` is undefined when the cost is not known. */
export type ModelResult = { usd?: number } & (
  | { answer: unknown }
  | { failure: string; hint: string; lacksModel?: boolean }
);

export interface Model {
  backend: "claude" | "codex" | "anthropic-api";
  name: string;
  ask(request: ModelRequest): Promise<ModelResult>;
}

export const WILL_RETRY = "It is tried again later; `memento work --retry` does so now.";

/** Local servers often ignore the output format and fence the JSON. */
export const jsonIn = (text: string): Record<string, unknown> | undefined =>
  parseJsonObject(text.trim().replace(/^```(?:json)?|```$/g, ""));
