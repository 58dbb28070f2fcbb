import type * as z from "zod";
import { MementoError } from "../core/errors.js";

/** Types do not bind a JavaScript caller, nor a model. */
export function validateInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => [...path.slice(0, 1), message].join(": "));
  throw new MementoError("bad-input", problems.join("; "), "Correct the arguments.");
}
