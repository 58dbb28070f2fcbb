import type { ZodType } from "zod";

export interface ModelRequest {
  system: string;
  prompt: string;
  /** The shape to ask for. Checking the answer is left to the caller, which may keep part of it. */
  schema: ZodType;
}

/** A failed call can cost money too. `usd` is undefined when the cost is not known. */
export type ModelResult = { usd?: number } & ({ answer: unknown } | { failure: string; hint: string });

export interface Model {
  backend: "claude" | "anthropic-api";
  name: string;
  ask(request: ModelRequest): Promise<ModelResult>;
}

export const WILL_RETRY = "It is tried again later; `memento work --retry` does so now.";
