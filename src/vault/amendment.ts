import * as z from "zod";
import { parseJsonObject } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { localDay } from "../core/time.js";
import { addToEvidence, asMarker } from "./confirmation.js";
import { parseFrontmatter } from "./frontmatter.js";
import { WIKILINK } from "./links.js";
import { asBlockQuote, type Properties } from "./note-text.js";
import { setProperties } from "./set-properties.js";
import { FORGOTTEN, sentencesOf } from "./text-marks.js";
import { claimIn, claimRange, isAsGenerated, withClaim, withWordingMark } from "./wording.js";

/*
 * An amendment leaves a label and its quotes under `## Evidence`. A comment in the label records what it replaced, so
 * that `why` and `forget` need nothing but the note, on any machine and without its git history.
 */

const AMENDMENT = /(?:\r?\n){1,2}Amended on [\d-]+\. <!-- session (\S+) (.*) -->[ \t]*((?:\r?\n(?:\r?\n>.*)+)*)/g;
const NO_SESSION = "-";
const PRINT_CHARS = 10;

/** A field is a property, or else `claim`, which holds the claim's lines. Null stands for a missing one. */
const valueSchema = z.union([z.string(), z.array(z.string()), z.null()]);
type Value = z.output<typeof valueSchema>;
type Fields = Record<string, Value>;

const recordSchema = z.object({
  v: z.literal(1),
  time: z.number(),
  /** Each field that changed has its earlier value here. */
  was: z.record(z.string(), valueSchema),
  /** These are fingerprints of the sentences, items and values that the amendment brought. */
  added: z.array(z.string()),
});
type AmendmentRecord = z.output<typeof recordSchema>;

export interface Amendment extends AmendmentRecord {
  sessionId?: string;
  /** These are its quotes, as Markdown. */
  evidence: string;
}

function fieldsOf(text: string): Fields {
  const properties = Object.entries(parseFrontmatter(text).properties).flatMap(([key, value]) => {
    const parsed = valueSchema.safeParse(value);
    return parsed.success ? [[key.toLowerCase(), parsed.data]] : [];
  });
  return { ...Object.fromEntries(properties), claim: claimIn(text).split("\n") };
}

/** Frontmatter is read as text, so a value that is put back must regain its type. */
function typed(key: string, value: Value): Properties[string] | null {
  if (typeof value !== "string" || key === "title" || key === "validity-context") return value;
  if (/^(?:true|false)$/.test(value)) return value === "true";
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/.test(value)) return new Date(value);
  return key === "certainty" && /^\d$/.test(value) ? Number(value) : value;
}

const linesOf = (value: Value | undefined): string[] => [value ?? []].flat();
const isSame = (a: Value | undefined, b: Value | undefined): boolean =>
  JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
/** Links are left out, since moving or forgetting their notes rewrites them. */
const printOf = (key: string, unit: string): string =>
  fingerprint(`${key}\n${key === "claim" ? unit.replace(WIKILINK, FORGOTTEN) : unit}`).slice(0, PRINT_CHARS);

function printsOf(key: string, value: Value | undefined): string[] {
  const units = key === "claim" ? linesOf(value).flatMap(sentencesOf) : [value ?? ""].flat();
  return units.map((unit) => printOf(key, unit));
}

const recordText = ({ v, time, was, added }: AmendmentRecord): string =>
  JSON.stringify({ v, time, was, added }).replaceAll("-->", "--\\u003e");

/** Without its record, nobody knows which words an amendment brought, so forgetting it takes the whole claim. */
const lostRecord = (): AmendmentRecord => ({ v: 1, time: 0, was: { claim: [FORGOTTEN] }, added: [] });

/** The oldest comes first. A label inside the claim, as in an example, is none. */
export function amendmentsIn(text: string): Amendment[] {
  if (!text.includes("Amended on ")) return [];
  return [...text.slice(claimRange(text)[1]).matchAll(AMENDMENT)].map(([, session, record = "", evidence = ""]) => ({
    ...(recordSchema.safeParse(parseJsonObject(record)).data ?? lostRecord()),
    sessionId: session === NO_SESSION ? undefined : session,
    evidence,
  }));
}

export const withoutAmendmentQuotes = (body: string): string => body.replace(AMENDMENT, "");

/** `revised` is `text` with its new wording and properties. It gains the evidence, and a record of the difference. */
export function withAmendment(
  text: string,
  revised: string,
  { sessionId, time, quotes }: { sessionId?: string; time: number; quotes: string[] },
): string {
  const marked = withWordingMark(revised);
  const [before, after] = [fieldsOf(text), fieldsOf(marked)];
  const changed = Object.keys({ ...before, ...after }).filter((key) => !isSame(before[key], after[key]));
  const was = Object.fromEntries(changed.map((key) => [key, before[key] ?? null]));
  const added = changed.flatMap((key) => {
    const earlier = printsOf(key, before[key]);
    return printsOf(key, after[key]).filter((print) => !earlier.includes(print));
  });
  const session = sessionId ? asMarker(sessionId) : NO_SESSION;
  const label = `Amended on ${localDay(time)}. <!-- session ${session} ${recordText({ v: 1, time, was, added })} -->`;
  return addToEvidence(marked, [label, ...quotes.map(asBlockQuote)].join("\n\n"));
}

/** The result is a later value of the field, less what the amendment brought to it. */
function withoutAdded(key: string, value: Value | undefined, { was, added }: AmendmentRecord): Value {
  const isAdded = (unit: string): boolean => added.includes(printOf(key, unit));
  const earlier = was[key] ?? null;
  if (!Array.isArray(value)) return isAdded(value ?? "") ? earlier : (value ?? null);
  if (key !== "claim") {
    const items = [...new Set([...linesOf(earlier), ...value.filter((item) => !isAdded(item))])];
    return items.length > 0 ? items : earlier;
  }
  const lines = value.flatMap((line) => {
    const sentences = sentencesOf(line);
    return sentences.some(isAdded) ? sentences.filter((one) => !isAdded(one)).join(" ") || [] : line;
  });
  return lines.join("").trim() ? lines : earlier;
}

/**
 * A claim that is still as the amendment left it goes back to what it was. One that a later amendment or the person has
 * changed keeps their sentences, and loses this amendment's.
 */
function withoutAmendmentAt(text: string, at: number): string {
  const [undone, ...later] = amendmentsIn(text).slice(at);
  if (!undone) return text;
  const [current, isUnedited] = [fieldsOf(text), isAsGenerated(text)];
  // When two machines have amended a note at once, sync gives both records to either wording.
  const known = [...printsOf("claim", undone.was.claim), ...undone.added];
  const isItsOwn = isUnedited && printsOf("claim", current.claim).every((print) => known.includes(print));
  const restored: Fields = {};
  for (const [key, earlier] of Object.entries(undone.was)) {
    const replacers = later.filter(({ was }) => key in was);
    for (const [order, { was }] of replacers.entries())
      was[key] = key === "claim" && order === 0 ? earlier : withoutAdded(key, was[key], undone);
    const isWhole = key === "claim" && isItsOwn && replacers.length === 0;
    const value = isWhole ? earlier : withoutAdded(key, current[key], undone);
    if (!isSame(value, current[key])) restored[key] = value;
  }

  const end = claimRange(text)[1];
  let number = 0;
  const evidence = text.slice(end).replace(AMENDMENT, (whole, _session, record: string) => {
    const order = number++ - at;
    const next = later[order - 1];
    return order === 0 ? "" : next ? whole.replace(record, () => recordText(next)) : whole;
  });
  const { claim, ...properties } = restored;
  const rest = text.slice(0, end) + evidence;
  const reworded = claim ? withClaim(rest, linesOf(claim).join("\n").trim()) : rest;
  if (parseFrontmatter(text).problem) return reworded;
  const values = Object.entries(properties).map(([key, value]) => [key, typed(key, value)]);
  const result = setProperties(reworded, Object.fromEntries(values));
  return isUnedited && isAsGenerated(result) === false ? withWordingMark(result) : result;
}

/** This undoes what `withAmendment` did for that session. */
export function withoutAmendments(text: string, sessionId: string): string {
  return amendmentsIn(text).reduceRight(
    (rest, amendment, at) => (amendment.sessionId === asMarker(sessionId) ? withoutAmendmentAt(rest, at) : rest),
    text,
  );
}

interface Version {
  title: string;
  body: string;
}

/** Each amendment comes with the note's title and claim before it and after it. */
export function historyOf(text: string): (Amendment & { before: Version; after: Version })[] {
  const versionOf = ({ title, claim }: Fields): Version => ({
    title: linesOf(title).join(" "),
    body: linesOf(claim).join("\n"),
  });
  let fields = fieldsOf(text);
  return amendmentsIn(text)
    .reverse()
    .map((amendment) => {
      const after = versionOf(fields);
      fields = { ...fields, ...amendment.was };
      return { ...amendment, before: versionOf(fields), after };
    })
    .reverse();
}
