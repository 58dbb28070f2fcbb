import { type Address, parseAddress, withoutCredentials } from "./address.js";
import type { VaultRepository } from "./repository.js";
import { readSyncState, updateSyncState } from "./state.js";

/** This key is in the vault's own git settings, which move with it and are never pushed. */
export const NAMED_REMOTE = "memento.remote";
const OUR_MARK = "addedbymemento";

export interface Remote extends Address {
  name: string;
  /** The user named it to Memento. Only then is it synced with in the background. */
  isNamed: boolean;
}

export async function listRemotes(repository: VaultRepository): Promise<Map<string, string>> {
  const settings = (await repository.ask(["config", "--local", "--get-regexp", "^remote\\..*\\.url$"])) ?? "";
  return new Map([...settings.matchAll(/^remote\.(\S+)\.url (.*)/gm)].map(([, name = "", url = ""]) => [name, url]));
}

const namedRemote = (repository: VaultRepository): Promise<string | undefined> =>
  repository.ask(["config", "--local", NAMED_REMOTE]);

/** The remote is the one that the user named, or else `origin`. */
export async function findRemote(repository: VaultRepository): Promise<Remote | undefined> {
  const [remotes, named] = await Promise.all([listRemotes(repository), namedRemote(repository)]);
  const name = named !== undefined && remotes.has(named) ? named : "origin";
  const configured = remotes.get(name);
  if (configured === undefined) return undefined;
  const url = withoutCredentials(configured);
  const { secret } = readSyncState(repository.context);
  const kept = secret && withoutCredentials(secret) === configured ? secret : undefined;
  return { name, url, secret: configured === url ? kept : configured, isNamed: name === named };
}

/** The new remote replaces the one that we added before, if there is one. */
async function addRemote({ git }: VaultRepository, names: string[], url: string): Promise<string> {
  const settings = await git(["config", "--local", "--list"]);
  const earlier = names.find((name) => settings.split("\n").includes(`remote.${name}.${OUR_MARK}=true`));
  if (earlier) await git(["remote", "remove", earlier]);
  let name = earlier ?? "origin";
  for (let number = 1; !earlier && names.includes(name); number++)
    name = number === 1 ? "memento" : `memento-${number}`;
  await git(["remote", "add", "--", name, url]);
  await git(["config", "--local", `remote.${name}.${OUR_MARK}`, "true"]);
  return name;
}

/** `typed` is an address, or the name of one of the vault's remotes. A remote of the user's own is never changed. */
export async function nameRemote(repository: VaultRepository, typed: string): Promise<void> {
  const { context } = repository;
  const remotes = await listRemotes(repository);
  const { url, secret }: Address = remotes.has(typed)
    ? { url: remotes.get(typed) ?? "", secret: readSyncState(context).secret }
    : parseAddress(typed, context.folders.home);
  const known = remotes.has(typed) ? typed : [...remotes].find(([, other]) => other === url)?.[0];
  const name = known ?? (await addRemote(repository, [...remotes.keys()], url));
  updateSyncState(context, { secret, seen: { url: withoutCredentials(url) }, syncedAt: undefined, problem: undefined });
  await repository.git(["config", "--local", NAMED_REMOTE, name]);
}
