import { privateSpans, redact, secretSpans } from "../core/redact/redact.js";
import { REDACTED, replaceSpans, type Span } from "../core/redact/span.js";
import { lineEndOf } from "../vault/sections.js";

const linesOf = (text: string): string[] => text.split(/(?<=\n)/);
const bare = (line: string): string => line.replace(/\r?\n$/, "");

const textsAt = (text: string, spans: Span[]): string[] =>
  spans.map((span) => text.slice(...span).replaceAll("\r\n", "\n"));

/** When one of the original's private passages was edited, any of the others may be it, and so they all stay. */
function withoutNewPassages(original: string, revised: string): string {
  const spans = privateSpans(revised);
  const before = textsAt(original, privateSpans(original));
  const after = textsAt(revised, spans);
  const [known, present] = [new Set(before), new Set(after)];
  if (before.some((passage) => !present.has(passage))) return revised;
  return replaceSpans(
    revised,
    spans.filter((_, index) => !known.has(after[index] ?? "")),
    "",
  );
}

/** The secrets and private passages that the original had are not redacted, since they are the user's own. */
export function redactRevision(original: string, revised: string): string {
  if (redact(original) === original) return redact(revised);
  const text = withoutNewPassages(original, revised);
  const known = new Set(textsAt(original, secretSpans(original)));
  const spans = secretSpans(text);
  const secrets = textsAt(text, spans);
  return replaceSpans(
    text,
    spans.filter((_, index) => !known.has(secrets[index] ?? "")),
    REDACTED,
  );
}

/** Gives each unchanged line of `revised` the line end that it has in `stored`, and each new one the file's line end. */
export function inStoredForm(revised: string, stored: string): string {
  const originals = new Map<string, string[]>();
  for (const line of linesOf(stored)) {
    const forms = originals.get(bare(line)) ?? [];
    forms.push(line);
    originals.set(bare(line), forms);
  }
  for (const forms of originals.values()) forms.reverse();
  const lineEnd = lineEndOf(stored);
  return linesOf(revised)
    .map((line) => {
      const original = originals.get(bare(line))?.pop() ?? bare(line);
      if (!line.endsWith("\n")) return bare(original);
      return original.endsWith("\n") ? original : original + lineEnd;
    })
    .join("");
}
