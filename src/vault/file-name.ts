import { redact } from "../core/redact/redact.js";
import { cutToBytes } from "../core/text.js";

const MAX_STEM_BYTES = 100;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** A slug has letters of any script, digits and inner dashes, so every file system, shell and wikilink accepts it. */
export function slugify(title: string, fallback: string): string {
  // A key is recognised only before its case and punctuation go.
  const lower = redact(title.toWellFormed().normalize("NFKC")).toLowerCase().replace(/['’]/g, "");
  // Compiling Unicode classes takes a hook's millisecond, so plain ASCII goes without them.
  const words = /^[ -~]*$/.test(lower) ? lower.match(/[a-z0-9]+/g) : lower.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu);
  const whole = (words ?? []).join("-").normalize("NFC");
  const kept = cutToBytes(whole, MAX_STEM_BYTES);
  const slug = kept === whole ? kept : kept.replace(/-[^-]{0,20}$/, "");
  return WINDOWS_DEVICE.test(slug) ? `${slug}-${fallback}` : slug || fallback;
}
