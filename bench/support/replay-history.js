import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Transcript } from "../../test/support/transcript.js";

export const MEMENTO = join(import.meta.dirname, "../../dist/memento.cjs");
const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];

/** The part of a repository that one change works in. */
class Area {
  isLeft = false;

  constructor(root, folder, env) {
    Object.assign(this, { root, folder, env });
  }

  git(...args) {
    return execFileSync("git", [...IDENTITY, ...args], { cwd: this.root, env: this.env, stdio: "pipe" });
  }

  file(path) {
    const file = join(this.root, this.folder, path);
    mkdirSync(dirname(file), { recursive: true });
    return file;
  }

  write(path, text) {
    writeFileSync(this.file(path), text);
    return this;
  }

  edit(path, old, replacement) {
    const text = readFileSync(this.file(path), "utf8");
    const edited = text.replaceAll(old, replacement);
    if (edited === text) throw new Error(`${old} is not in ${this.folder}/${path}`);
    return this.write(path, edited);
  }

  move(from, to) {
    renameSync(this.file(from), this.file(to));
    return this;
  }

  remove(path) {
    rmSync(this.file(path), { recursive: true });
    return this;
  }

  commit() {
    this.write(".keep", "").git("add", "--all", this.folder);
    this.git("commit", "-m", `Change ${this.folder}`);
    return this;
  }

  /** The change stays uncommitted. */
  leave() {
    this.isLeft = true;
  }

  onBranch(change, mergeOption) {
    this.git("checkout", "-b", this.folder);
    change().commit();
    this.git("checkout", "main");
    if (mergeOption) this.git("merge", mergeOption, "--no-commit", this.folder);
    else this.leave();
  }
}

/** Captures a session that edited the draft's files. The scripted model proposes the draft without them. */
function capture({ files, ...draft }, { root, env, memento }) {
  const reply = { type: "result", structured_output: { notes: [{ ...draft, evidence: [draft.body] }] } };
  const bin = join(env.HOME, "scripted");
  mkdirSync(bin, { recursive: true });
  const program = `#!${process.execPath}\nfs = require("fs"), fs.readFileSync(0);\nconsole.log(${JSON.stringify(JSON.stringify(reply))});\n`;
  writeFileSync(join(bin, "claude"), program, { mode: 0o755 });
  const session = new Transcript({ cwd: root }).user("Find out why this fails, and fix it.");
  session.edit(...files, "scratch.txt", "todo.txt").assistant(draft.body);
  const transcript = session.write(join(env.HOME, `${session.id}.jsonl`));
  const [path] = memento(["capture", transcript], "", { PATH: `${bin}:${env.PATH}` }).notes;
  if (!path) throw new Error(`No note was captured for ${draft.title}`);
  return path;
}

/**
 * Makes a repository at `root`, saves each change's note with the built command, and plays the changes in order.
 * It answers each change with the reasons that `verify` gives at the end. With `byHand`, notes have only `files`.
 */
export function replay(changes, { root, env, byHand = false }) {
  const memento = (args, input, extra) =>
    JSON.parse(
      execFileSync(process.execPath, [MEMENTO, ...args, "--json"], { cwd: root, env: { ...env, ...extra }, input }),
    );
  const areas = changes.map((_, at) => new Area(root, `part-${at}`, env));
  for (const [at, { files }] of changes.entries()) {
    for (const [path, text] of Object.entries(files)) areas[at].write(path, text);
  }
  const whole = new Area(root, ".", env);
  whole.git("init", "--initial-branch=main");
  whole.commit();

  const drafts = changes.map(({ note }, at) => ({
    title: `Part ${at}`,
    body: note.body,
    depends_on: note.depends_on,
    files: note.files.map((path) => `part-${at}/${path}`),
  }));
  const saved = memento(["save"], JSON.stringify({ notes: drafts.filter((_, at) => !changes[at].isCaptured) })).notes;
  const { vault } = memento(["status"]);
  const notes = drafts.map((draft, at) => {
    if (!changes[at].isCaptured) return saved.shift();
    // Set aside for now, since capture would take the next note on the same subject for a duplicate.
    const path = capture(draft, { root, env, memento });
    renameSync(join(vault, path), join(env.HOME, `note-${at}`));
    return path;
  });
  for (const [at, path] of notes.entries())
    if (changes[at].isCaptured) renameSync(join(env.HOME, `note-${at}`), join(vault, path));
  if (byHand) {
    for (const file of notes.map((path) => join(vault, path)))
      writeFileSync(file, readFileSync(file, "utf8").replace(/^rests-on:.*\n/m, ""));
    rmSync(join(env.HOME, ".local/state/memento/checkouts"), { recursive: true });
  }
  for (const [at, { change }] of changes.entries()) {
    change(areas[at]);
    if (!areas[at].isLeft) areas[at].commit();
  }
  const { doubtful } = memento(["verify"]);
  return changes.map(({ name, breaks }, at) => ({
    name,
    breaks,
    reasons: doubtful.find(({ path }) => path === notes[at])?.reasons ?? [],
  }));
}
