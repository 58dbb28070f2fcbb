import { redact } from "../core/redact/redact.js";
import { REDACTED } from "../core/redact/span.js";

/**
 * The server may learn only the redacted query, as words or as a vector. `text` must be whole: a cut may separate two
 * tags.
 */
export function redactQuery(text: string): string {
  const redacted = redact(text);
  // The mark would find every note that had a secret.
  return redacted === text ? text : redacted.replaceAll(REDACTED, " ");
}
