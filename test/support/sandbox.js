import { execFileSync, spawn } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { parse, stringify } from "yaml";

export const REPOSITORY = join(import.meta.dirname, "../..");
export const MEMENTO = join(REPOSITORY, "dist/memento.cjs");

export const findTool = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));

export async function until(isTrue, what = String(isTrue)) {
  for (const deadline = Date.now() + 90_000; !isTrue(); await sleep(15)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
  }
}

export function filesUnder(folder) {
  if (!existsSync(folder)) return [];
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  return entries.map((entry) => relative(folder, join(entry.parentPath, entry.name))).sort();
}

/** A throwaway HOME, with a space in its name, and an environment made from nothing. It is removed after the test. */
export class Sandbox {
  constructor(settings) {
    this.root = realpathSync(mkdtempSync(join(tmpdir(), "memento-test-")));
    this.home = join(this.root, "my home");
    this.bin = join(this.root, "bin");
    this.vault = join(this.home, "memento");
    this.state = join(this.home, ".local/state/memento");
    this.claudeFolder = join(this.home, ".claude");
    this.settingsFile = join(this.home, ".config/memento-vault/memento.yml");
    this.env = { HOME: this.home, PATH: this.bin, TZ: "UTC", TMPDIR: this.root };
    mkdirSync(this.home);
    mkdirSync(this.bin);
    symlinkSync(process.execPath, join(this.bin, "node"));
    this.addTools("git");
    if (settings) this.configure(settings);
    onTestFinished(async () => {
      await this.idle();
      rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  /** The PATH holds only what is put there, so never the machine's `claude`. */
  addTools(...names) {
    for (const name of names) symlinkSync(findTool(name), join(this.bin, name));
  }

  configure(settings) {
    this.settings = { ...this.settings, ...settings };
    this.write(this.settingsFile, stringify(this.settings));
  }

  /** `path` is absolute, or relative to the vault. */
  write(path, content, options) {
    const file = this.resolve(path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, options);
    return file;
  }

  read(path) {
    return readFileSync(this.resolve(path), "utf8");
  }

  resolve(path) {
    return path.startsWith("/") ? path : join(this.vault, path);
  }

  /** `done` gives `{ code, signal, stdout, stderr }`. With `input: null`, standard input stays open. */
  start(program, args, { input = "", env, cwd = this.home, ...options } = {}) {
    const child = spawn(program, args, { cwd, env: { ...this.env, ...env }, ...options });
    child.stdin.on("error", () => {});
    if (input !== null) child.stdin.end(input);
    const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
    const exit = new Promise((resolve, reject) =>
      child.on("exit", (code, signal) => resolve({ code, signal })).on("error", reject),
    );
    const done = Promise.all([exit, text(child.stdout), text(child.stderr)]).then(([ending, stdout, stderr]) => ({
      ...ending,
      stdout,
      stderr,
    }));
    return { child, done };
  }

  exec(program, args, options) {
    return this.start(program, args, options).done;
  }

  /** Runs the built command. */
  run(args, options) {
    return this.exec(process.execPath, [MEMENTO, ...args], options);
  }

  /** Runs a command that must succeed, with `--json`. */
  async json(args, options) {
    const { code, stdout, stderr } = await this.run([...args, "--json"], options);
    if (code !== 0) throw new Error(`memento ${args.join(" ")} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  install(...args) {
    return this.json(["install", "--yes", ...args]);
  }

  hook(event, payload, options) {
    return this.run(["hook", event], { input: JSON.stringify(payload), ...options });
  }

  /** Writes a `Transcript` where Claude Code would. */
  store(transcript) {
    return transcript.write(
      join(this.claudeFolder, "projects", transcript.cwd.replace(/[^A-Za-z0-9]/g, "-"), `${transcript.id}.jsonl`),
    );
  }

  payloadFor(transcript) {
    return { session_id: transcript.id, transcript_path: this.store(transcript), cwd: transcript.cwd };
  }

  capture(transcript, ...args) {
    return this.json(["capture", this.store(transcript), ...args]);
  }

  /** Fires SessionEnd, and waits for the worker that it starts. */
  async endSession(transcript, options) {
    const result = await this.hook("session-end", this.payloadFor(transcript), options);
    await this.idle();
    return result;
  }

  workerPid() {
    const lock = join(this.state, "worker.lock");
    const pid = Number.parseInt(existsSync(lock) ? readdirSync(lock)[0] : "", 10);
    return isAlive(pid) ? pid : undefined;
  }

  /** A worker looks for more work after it lets go of its lock, so this waits for its process to end. */
  async idle() {
    for (let quiet = 0; quiet < 2; quiet++) {
      const pid = this.workerPid();
      if (pid) quiet = -1;
      await (pid ? until(() => !isAlive(pid), "the worker") : sleep(20));
    }
  }

  git(args, cwd = this.vault) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main"];
    return execFileSync("git", [...identity, ...args], {
      cwd,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
    }).trimEnd();
  }

  /** A git repository under HOME. */
  repository(path, remote) {
    const folder = join(this.home, path);
    mkdirSync(folder, { recursive: true });
    this.git(["init"], folder);
    this.git(["commit", "--allow-empty", "-m", "Start"], folder);
    if (remote) this.git(["remote", "add", "origin", remote], folder);
    return folder;
  }

  notes() {
    return filesUnder(join(this.vault, "notes"))
      .filter((name) => name.endsWith(".md"))
      .map((name) => {
        const text = this.read(`notes/${name}`);
        return { path: `notes/${name}`, text, ...parse(/^---\n([\s\S]*?)\n---\n/.exec(text)?.[1] ?? "") };
      });
  }

  /** The session lines of every daily log. */
  lines() {
    const logs = filesUnder(join(this.vault, "fleeting")).filter((name) => name.endsWith(".md"));
    return logs.flatMap((name) => this.read(`fleeting/${name}`).split(/\r?\n/)).filter((line) => line.startsWith("- "));
  }
}

/** A zombie, which a container may never reap, counts as ended. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return !(existsSync("/proc/self") && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")));
  } catch {
    return false;
  }
}
