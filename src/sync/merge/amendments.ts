import { amendmentsIn, withoutAmendments } from "../../vault/amendment.js";
import { claimIn, isAsGenerated, withClaim, withWordingMark } from "../../vault/wording.js";
import { bothAdded } from "./note-body.js";
import { mapVersions, mergeSequences, type Versions } from "./three-way.js";

/** A piece is a sentence or a line, with the space before it. */
const PIECE_START = /(?<=[.!?])(?=\s)|(?<=[。！？])(?=\S)|(?=\n)/;

/**
 * An amendment that one side has forgotten is undone on the other too. The merge drops its record, and after that
 * nothing could tell which words of a later wording it brought.
 */
function withoutUndone(texts: Versions<string>): Versions<string> {
  const { base, ours, theirs } = mapVersions(texts, (text) => amendmentsIn(text).flatMap((one) => one.sessionId ?? []));
  const undone = base.filter((id) => !ours.includes(id) || !theirs.includes(id));
  return mapVersions(texts, (text) => undone.reduce(withoutAmendments, text));
}

/** A claim is usually one line. Where both sides only added sentences to it, both get all of them. */
function withAdditionsShared(texts: Versions<string>): Versions<string> {
  const pieces = mapVersions(texts, (text) => claimIn(text).split(PIECE_START));
  const extendsBase = (side: string[]): boolean =>
    side.length > pieces.base.length && pieces.base.every((piece) => side.includes(piece));
  if (!extendsBase(pieces.ours) || !extendsBase(pieces.theirs)) return texts;
  const claim = mergeSequences(pieces, bothAdded).join("");
  return { ...mapVersions(texts, (text) => withClaim(text, claim)), base: texts.base };
}

/** `merge` merges the texts of a note. A wording that Memento wrote on both sides is still its own afterwards. */
export function mergeAmended(written: Versions<string>, merge: (texts: Versions<string>) => string): string {
  const texts = withoutUndone(written);
  if (!isAsGenerated(texts.ours) || !isAsGenerated(texts.theirs)) return merge(texts);
  const merged = merge(withAdditionsShared(texts));
  return isAsGenerated(merged) === false ? withWordingMark(merged) : merged;
}
