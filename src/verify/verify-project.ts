import { join } from "node:path";
import { Checkout } from "../checkout/checkout.js";
import { CheckoutState } from "../checkout/checkout-state.js";
import type { Context } from "../config/context.js";
import { errorCode } from "../core/errors.js";
import { fingerprint } from "../core/fingerprint.js";
import { problemText } from "../core/problem-text.js";
import { plural } from "../core/text.js";
import { stampOf, statNote } from "../search/changes.js";
import { reasonsOfKind, withDoubts } from "../vault/doubts.js";
import { parseFrontmatter } from "../vault/frontmatter.js";
import { vaultKey } from "../vault/identity.js";
import { parseNote, readNoteText } from "../vault/note.js";
import { setProperties } from "../vault/set-properties.js";
import { MERGED_INTO, notOnOf } from "../vault/unmerged.js";
import { writeVault } from "../vault/writer.js";
import { checkBranch, type Missed } from "./check-branch.js";
import { checkNote } from "./check-note.js";
import { Settled } from "./settled-notes.js";
import { formatVerifiedAt, mayOverrule, VERIFIED_AT } from "./verified-at.js";

export interface NoteReport {
  path: string;
  title: string;
  /** `unknown` means that this checkout cannot tell, and `unchecked` that the note rests on nothing in the code. */
  state: "holds" | "doubtful" | "unknown" | "unchecked";
  reasons: string[];
  /** This says what this run did to the mark. */
  change?: "marked" | "cleared";
  /** The note is about code that has not reached this branch, the trunk. */
  not_on?: string;
  /** This run found that the code has reached it. */
  merged?: true;
  /** The note was newly followed to these files. */
  renamed: { from: string; to: string }[];
  problem?: string;
}

interface Checked {
  report: NoteReport;
  watched: string[];
  /** The note holds, and this check has left it as it was. */
  settled?: { branch: string; files: string[] };
  /** The note's branch was found gone. */
  missed?: Missed;
  edit?: { before: string; after: string };
}

const reasonsOf = (property: unknown): string[] => [
  ...reasonsOfKind(property, "code"),
  ...reasonsOfKind(property, "branch"),
];

function check(path: string, text: string, checkout: Checkout, memory: CheckoutState): Checked {
  const note = parseNote(path, text);
  const { properties, problem } = parseFrontmatter(text);
  const marked = reasonsOf(properties.doubtful);
  const view = checkout.homeOf(note.branch);
  const earlier = reasonsOfKind([properties.doubtful, properties.dismissed].flat(), "code");
  const finding = checkNote(note, earlier, view, checkout.root, memory);
  let after = withDoubts(text, "code", finding.reasons);
  const isOverruled =
    after !== text && !mayOverrule(properties[VERIFIED_AT], finding.facts, { checkout, view, memory });
  if (isOverruled) after = text;
  if (after !== text) {
    // Without git there is no order to keep, once nobody has a doubt.
    const verifiedAt = (view.history || finding.reasons.length > 0) && formatVerifiedAt(view, finding.isUncommitted);
    if (verifiedAt) memory.verdicts[verifiedAt] = view.branch;
    after = setProperties(after, { [VERIFIED_AT]: verifiedAt || null });
  }
  const branch = problem ? undefined : checkBranch(after, note, finding, checkout, memory);
  after = branch?.text ?? after;
  const current = after === text ? properties : parseFrontmatter(after).properties;
  const [reasons, notOn] = [reasonsOf(current.doubtful), notOnOf(current)];
  const renamed = finding.renamed.filter(({ to }) => !note.files.includes(to));
  // Recall finds a note by its `files`. The old path stays, for the branches and clones that still have it.
  const lasting = renamed.filter(({ isUncommitted }) => !isUncommitted).map(({ to }) => to);
  if (lasting.length > 0 && !problem)
    after = setProperties(after, { files: [...new Set([...note.files, ...lasting])] });
  const isUnknown = finding.isUnsure || isOverruled || (problem && finding.reasons.length > 0);
  const isSettled = after === text && !isUnknown && !notOn && !problem && reasons.length + finding.renamed.length === 0;
  return {
    report: {
      path,
      title: note.title,
      state: reasons.length > 0 ? "doubtful" : isUnknown ? "unknown" : finding.facts.length > 0 ? "holds" : "unchecked",
      reasons,
      change: reasons.length > 0 === marked.length > 0 ? undefined : reasons.length > 0 ? "marked" : "cleared",
      not_on: notOn,
      merged: (current[MERGED_INTO] !== undefined && properties[MERGED_INTO] === undefined) || undefined,
      renamed: renamed.map(({ from, to }) => ({ from, to })),
      problem,
    },
    watched: finding.watched.map((file) => join(view.folder ?? checkout.root, file)),
    settled: isSettled ? { branch: note.branch ?? "", files: finding.watched } : undefined,
    missed: branch?.missed,
    edit: after === text ? undefined : { before: text, after },
  };
}

async function writeMarks(context: Context, project: string, checked: Checked[]): Promise<boolean> {
  const edits = checked.flatMap(({ report, edit }) => (edit ? { path: report.path, ...edit } : []));
  if (edits.length === 0) return true;
  return writeVault(context, (writer) => {
    writer.describe(`Verify ${plural(edits.length, "note")} on ${project} against the code`);
    // A note that was edited meanwhile waits for the next check.
    return edits
      .map(({ path, before, after }) => writer.update(path, (text) => (text === before ? after : undefined), "skip"))
      .every(Boolean);
  });
}

function stampsOf(folder: string, paths: string[]): string[] {
  return paths.map((path) => {
    const stats = statNote(folder, path);
    return `${path} ${stats ? stampOf(stats) : ""}`;
  });
}

export interface VerifyOptions {
  dryRun?: boolean;
  /** With this, a note is passed over unless it, a branch or a watched file has changed since the last check. */
  ifChanged?: boolean;
}

/** The notes at `paths` are checked against the checkout at `root`, and marked or cleared. The caller commits. */
export async function verifyProject(
  context: Context,
  { name, root }: { name: string; root: string },
  paths: string[],
  { dryRun, ifChanged }: VerifyOptions = {},
): Promise<NoteReport[]> {
  const checkout = new Checkout(root, context.env);
  const memory = new CheckoutState(context.folders, checkout);
  const [key, branches] = [`${vaultKey(context.vault)} ${fingerprint(root)}`, checkout.state()];
  const last = memory.checked[key];
  const settled = new Settled(context.vault, checkout, ifChanged ? last?.settled : undefined);
  const open = paths.filter((path) => !settled.has(path));
  const digestOf = (notes: string[], files: string[]): string =>
    fingerprint([branches, ...stampsOf(context.vault, notes), ...stampsOf("", files)].join("\n"));
  if (ifChanged && last && last.digest === digestOf(open, last.watched)) return [];

  const checked = open.map((path): Checked => {
    try {
      return check(path, readNoteText(context.vault, path), checkout, memory);
    } catch (error) {
      if (!errorCode(error)) throw error;
      const problem = problemText(error);
      return { report: { path, title: path, state: "unknown", reasons: [], renamed: [], problem }, watched: [] };
    }
  });
  if (!dryRun) {
    // The state is saved first, so that this machine recognises every mark that it put in the vault.
    delete memory.checked[key];
    if (checked.some(({ edit }) => edit)) memory.save();
    for (const one of checked) if (one.settled) settled.add(one.report.path, one.settled.branch, one.settled.files);
    const unsettled = checked.filter((one) => !one.settled);
    const watched = [...new Set(unsettled.flatMap((entry) => entry.watched))];
    if (await writeMarks(context, name, checked)) {
      memory.checked[key] = {
        digest: digestOf(
          unsettled.map(({ report }) => report.path),
          watched,
        ),
        watched,
        settled: settled.record,
      };
      for (const { missed } of checked)
        if (missed) memory.recordSighting(missed.branch, { tip: missed.tip, isMissed: true });
    }
    memory.save();
  }
  return checked.map(({ report }) => report);
}
