import { readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { realPath } from "./files.js";
import { redact } from "./redact/redact.js";
import { reftableHead } from "./reftable.js";

/** The file HEAD names this branch in a reftable repository, so a program that reads only that file reports it. */
export const REFTABLE_STUB = ".invalid";

export interface Repository {
  /** This is the top of this checkout or worktree. */
  root: string;
  /** This is the top of the checkout that all the worktrees share. */
  mainRoot: string;
  /** The remote reads `host/owner/name`, without scheme, port or credentials. */
  remote?: string;
  /** The repository was cloned from this folder, if its origin is on this machine. */
  clonedFrom?: string;
  branch?: string;
  usesReftable?: true;
}

/** A session's folder may be gone or closed to us by now; that only means we know less about it. */
export function peek(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? readFileSync(path, "utf8").trim() : undefined;
  } catch {
    return undefined;
  }
}

function remoteUrl(config: string): string | undefined {
  const urls = new Map<string, string>();
  let remote: string | undefined;
  for (const line of config.split("\n")) {
    if (line.trimStart().startsWith("[")) remote = /^\s*\[remote\s+"(.*)"\]/i.exec(line)?.[1];
    const url = /^\s*url\s*=\s*(?:"([^"]*)"|([^#;]*))/i.exec(line);
    if (url && remote && !urls.has(remote)) urls.set(remote, (url[1] ?? url[2] ?? "").trim());
  }
  return urls.get("origin") ?? urls.values().next().value;
}

/** The SSH and HTTPS addresses of a repository get one spelling. The result is undefined for a local path. */
export function normaliseRemote(url: string): string | undefined {
  const scheme = /^([a-z][a-z+]*):\/\//i.exec(url);
  if (scheme ? scheme[1] === "file" : !/^[^/]+:/.test(url)) return undefined;
  const address = url.slice(scheme?.[0].length ?? 0);
  // A password may hold any character, so everything up to the last @ goes.
  const [, host, path = ""] =
    (scheme ? /^([^/:]+)(?::\d+)?(?:\/(.*))?$/ : /^([^/:]+):(.*)$/).exec(address.slice(address.lastIndexOf("@") + 1)) ??
    [];
  const parts = (path.split(/[?#]/)[0] ?? "").split("/").filter(Boolean);
  return host && redact([host, ...parts].join("/").replace(/\.git$/, "")).toLowerCase();
}

function describe(root: string, gitFolder: string): Repository {
  const shared = realPath(resolve(gitFolder, peek(join(gitFolder, "commondir")) ?? "."));
  const url = remoteUrl(peek(join(shared, "config")) ?? "");
  const remote = url && normaliseRemote(url);
  const isWorktree = shared !== realPath(gitFolder);
  const mainRoot = !isWorktree ? root : basename(shared).startsWith(".") ? dirname(shared) : shared;
  const clonedFrom = url && !remote ? resolve(mainRoot, url.replace(/^file:\/\//, "")) : undefined;
  const inFile = /^ref: (.+)/.exec(peek(join(gitFolder, "HEAD")) ?? "")?.[1];
  const usesReftable = inFile === `refs/heads/${REFTABLE_STUB}` || undefined;
  const head = usesReftable ? reftableHead(gitFolder) : inFile;
  return {
    root,
    mainRoot,
    remote: remote || undefined,
    clonedFrom: clonedFrom && realPath(clonedFrom.replace(/\/\.git$/, "")),
    branch: /^refs\/heads\/(.+)/.exec(head ?? "")?.[1],
    usesReftable,
  };
}

/** The result is git's folder for the checkout whose top is exactly `root`. */
export function gitFolderAt(root: string): string | undefined {
  const dotGit = join(root, ".git");
  if (peek(join(dotGit, "HEAD")) !== undefined) return dotGit;
  const pointer = /^gitdir: (.+)/.exec(peek(dotGit) ?? "")?.[1];
  return pointer && resolve(root, pointer);
}

/** The repository's top must be exactly `root`. */
export function repositoryAt(root: string): Repository | undefined {
  const gitFolder = gitFolderAt(root);
  return gitFolder ? describe(root, gitFolder) : undefined;
}

/**
 * The repository around `path`, read from `.git` without running git. A repository of dotfiles in `home` owns only `home`.
 * A caller with many paths passes a memoized `lookAt`, so that each folder is read once.
 */
export function findRepository(path: string, home: string, lookAt = repositoryAt): Repository | undefined {
  if (!isAbsolute(path)) return undefined;
  const start = realPath(path);
  const ceiling = realPath(home);
  for (let folder = start; folder === start || folder !== ceiling; folder = dirname(folder)) {
    const repository = lookAt(folder);
    if (repository || folder === dirname(folder)) return repository;
  }
  return undefined;
}
