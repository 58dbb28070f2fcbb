import { describeError } from "./errors.js";
import { redact } from "./redact/redact.js";
import { cut } from "./text.js";

/** An error is redacted before it is stored, since it can quote a model, a path or git. */
export const problemText = (error: unknown): string => describeError(error, (cause) => cut(redact(cause), 300));
