import { redact } from "../core/redact/redact.js";
import { REDACTED } from "../core/redact/span.js";

/** What the server may learn of a search or a prompt, as words or as a vector. It takes the whole: a cut may part two tags. */
export function redactQuery(text: string): string {
  const redacted = redact(text);
  // The mark would find every note that had a secret.
  return redacted === text ? text : redacted.replaceAll(REDACTED, " ");
}
