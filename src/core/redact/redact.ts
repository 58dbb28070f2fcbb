import { findAssignedSecrets } from "./assignments.js";
import { findCallSecrets } from "./calls.js";
import { findCommandSecrets } from "./commands.js";
import { findDefaultSecrets } from "./defaults.js";
import { findElementSecrets } from "./elements.js";
import { findHeaderSecrets } from "./headers.js";
import { findLabels, type Label } from "./labels.js";
import { findLoginSecrets } from "./logins.js";
import { findSecretsBelowLabels } from "./next-line.js";
import { plainView, spacedView } from "./plain-view.js";
import { findPrivateKeys } from "./private-keys.js";
import { findPrivateText } from "./private-tags.js";
import { findProseSecrets } from "./prose.js";
import { findProviderKeys } from "./provider-keys.js";
import { findSecretsAfterLabels } from "./same-line.js";
import { findStoredSecrets } from "./secret-stores.js";
import { findSecretlintSecrets } from "./secretlint.js";
import { REDACTED, replaceSpans, type Span } from "./span.js";
import { findTableSecrets } from "./tables.js";
import { findUrlSecrets } from "./urls.js";

const FINDERS: readonly ((text: string) => Iterable<Span>)[] = [
  findSecretlintSecrets,
  findProviderKeys,
  findPrivateKeys,
  findUrlSecrets,
  findHeaderSecrets,
  findCommandSecrets,
  findAssignedSecrets,
  findProseSecrets,
];

/** These finders know a secret by its place, and weigh that against its shape. */
const FINDERS_BY_PLACE: readonly ((text: string, labels: Label[]) => Iterable<Span>)[] = [
  findSecretsAfterLabels,
  findSecretsBelowLabels,
  findDefaultSecrets,
  findElementSecrets,
  findTableSecrets,
  findCallSecrets,
  findStoredSecrets,
  findLoginSecrets,
];

/** A sign, punctuation inside a word, a word that mixes cases or digits, a hash, or a very long word. */
const BEYOND_PLAIN_WORDS = /[^A-Za-z\d ,.?!]|[,.?!][^ ]|[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z!?]|[\da-f]{10}|[^ ]{16}/;

/** Ordinary text settles in two passes. The cap keeps text that is built to unfold layer by layer linear. */
const MAX_PASSES = 8;

/**
 * Text in `<private>` tags is dropped, each secret becomes `[REDACTED]`, and every other byte is kept. Redaction is
 * idempotent, takes linear time and never throws. Text that cannot be checked is withheld whole.
 */
export function redact(text: string): string {
  try {
    // Every hook checks its session's id, and no rule takes a lone number, hash or UUID.
    if (!/[^\da-f-]/.test(text)) return text;
    let current = text;
    // A removal joins its neighbours, which may then form a tag or a secret.
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const next = redactOnce(current);
      if (next === current) return current;
      current = next;
    }
    return REDACTED;
  } catch {
    return REDACTED;
  }
}

function redactOnce(text: string): string {
  const view = plainView(text);
  const hidden = privateSpans(text, view);
  if (hidden.length > 0) return replaceSpans(text, hidden, "");
  const secrets = secretSpans(text, view);
  return secrets.length > 0 ? replaceSpans(text, secrets, REDACTED) : text;
}

/** The spans cover the text in `<private>` tags and the tags themselves. */
export function privateSpans(text: string, view = plainView(text)): Span[] {
  return findPrivateText(view.text).map(view.toSource);
}

/** The spans may overlap. */
export function secretSpans(text: string, view = plainView(text)): Span[] {
  const found: Span[] = [];
  for (const find of FINDERS) for (const span of find(view.text)) found.push(span);
  if (hasPlaces(view.text)) {
    const labels = findLabels(view.text);
    for (const find of FINDERS_BY_PLACE) for (const span of find(view.text, labels)) found.push(span);
  }
  const secrets = found.map(view.toSource);
  if (view.text === text) return secrets;

  // A colour code may be all that parts a key from the word before it, and `C:\npm_…` holds no line break.
  const spaced = spacedView(text);
  return [...secrets, ...findSecretlintSecrets(spaced), ...findProviderKeys(spaced)];
}

/**
 * No rule by place takes anything from a lone name or path, nor from a line of plain words and small numbers unless
 * one is echoed. Many prompts and titles are such lines, and a hook is spared compiling the patterns for them.
 */
function hasPlaces(text: string): boolean {
  return /[^\w./-]/.test(text) && (BEYOND_PLAIN_WORDS.test(text) || /echo|printf/i.test(text));
}

/** This works like `redact`, but every line keeps its number. */
export function redactKeepingLines(text: string): string {
  const blank = (source: string, spans: Span[], mark: string): string =>
    replaceSpans(source, spans, (removed) => mark + removed.replace(/[^\n]/g, ""));
  const shown = blank(text, privateSpans(text), "");
  return redact(blank(shown, secretSpans(shown), REDACTED));
}
