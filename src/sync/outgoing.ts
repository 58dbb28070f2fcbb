import { MementoError } from "../core/errors.js";
import { plural } from "../core/text.js";
import { describePlaces, listHeldBack } from "../vault/existing-notes.js";
import { heldBackIn, holdOf, isInOwnPlace } from "../vault/held-back.js";
import { isHidden, isMarkdown } from "./file-kinds.js";
import type { VaultRepository } from "./repository.js";

/** This describes what the first push to a remote is about to send. */
export interface FirstPush {
  summary: string;
  /** This is true if the push includes notes from outside Memento's own folders. */
  hasOtherNotes: boolean;
}

/** A file is outgoing if `head`, or its history, has a version of it that `theirs` lacks. */
async function outgoingPaths({ git }: VaultRepository, head: string, theirs: string | undefined): Promise<string[]> {
  const commits = await git(["rev-list", head, ...(theirs ? [`^${theirs}`] : []), "--"]);
  const options = ["--stdin", "-r", "-c", "--root", "--name-only", "-z", "--no-commit-id", "--diff-filter=d"];
  return [...new Set((await git(["diff-tree", ...options], commits)).split("\0").filter(Boolean))];
}

/** A push must not publish a file that is held back. Memento commits none, but the user's own commits may. */
export async function requireNothingHeld(
  repository: VaultRepository,
  url: string,
  head: string,
  theirs: string | undefined,
): Promise<void> {
  const { context } = repository;
  const held = holdOf(context) ? (await outgoingPaths(repository, head, theirs)).filter(heldBackIn(context)) : [];
  if (held.length === 0) return;
  throw new MementoError(
    "sync",
    `Nothing was pushed to ${url}: the vault's git history holds ${describePlaces(held, "held-back file")}`,
    "To send them too, add their folders to the setting share_existing, or push with git yourself. " +
      "To keep them here, move .git out of the vault, run `git init` there, and name the remote again.",
  );
}

export async function describeFirstPush(
  repository: VaultRepository,
  url: string,
  head: string,
  theirs: string | undefined,
): Promise<FirstPush> {
  const paths = await outgoingPaths(repository, head, theirs);
  const markdown = paths.filter(isMarkdown);
  const others = paths.length - markdown.length;
  const parts = [
    markdown.length > 0 && describePlaces(markdown, "Markdown file"),
    others > 0 && plural(others, "other file"),
  ].filter(Boolean);
  const held = listHeldBack(repository.context);
  const staying = held.length > 0 ? ` Held back on this machine: ${describePlaces(held)}.` : "";
  return {
    summary: `The first sync sends to ${url}: ${parts.join(" and ") || "no file"}, with their history.${staying}`,
    hasOtherNotes: markdown.some((path) => !isInOwnPlace(path) && !isHidden(path)),
  };
}
