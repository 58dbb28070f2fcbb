import { mkdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { decodeEditable } from "../core/encoding.js";
import { MementoError } from "../core/errors.js";
import { isObject, realPath, removeFile, replaceFile, statOf, unlessMissing } from "../core/files.js";
import { appendJson, removeJson } from "./json-edit.js";

export type Handler = Record<string, unknown>;

export interface Hook {
  event: string;
  matcher?: string;
  handler: Handler;
}

const EMPTY = "{}\n";

/** Where a symlink points, even at a file that is not there yet. */
function targetOf(path: string): string {
  try {
    return realPath(resolve(realPath(dirname(path)), readlinkSync(path)));
  } catch {
    return path;
  }
}

/** Claude Code's `settings.json`, edited in memory until it is saved. */
export class ClaudeSettings {
  readonly path: string;
  /** Which of `file`, `hooks` and `hooks.<Event>` had to be made. */
  readonly created: string[] = [];
  private readonly original: Buffer | undefined;
  private readonly encode: (text: string) => Buffer;
  private readonly originalText: string;
  private text: string;

  constructor(claudeFolder: string) {
    this.path = join(claudeFolder, "settings.json");
    this.original = unlessMissing(() => readFileSync(this.path));
    const { text, encode } = decodeEditable(this.original ?? Buffer.alloc(0));
    this.encode = encode;
    this.text = this.originalText = text.trim() === "" ? EMPTY : text;
    if (!this.original) this.created.push("file");
    this.validate();
  }

  get values(): Record<string, unknown> {
    return parse(this.text) as Record<string, unknown>;
  }

  get isChanged(): boolean {
    return this.text !== this.originalText;
  }

  hooks(): (Hook & { group: number; index: number })[] {
    return Object.entries(this.events()).flatMap(([event, groups]) =>
      groups.flatMap((group, groupIndex) =>
        (isObject(group) && Array.isArray(group.hooks) ? group.hooks : []).flatMap((handler: unknown, index) => {
          const matcher = isObject(group) && typeof group.matcher === "string" ? group.matcher : undefined;
          return isObject(handler) ? [{ event, matcher, handler, group: groupIndex, index }] : [];
        }),
      ),
    );
  }

  add({ event, matcher, handler }: Hook): void {
    if (this.values.hooks === undefined) {
      this.text = appendJson(this.text, [], {}, "hooks");
      this.created.push("hooks");
    }
    if (!this.events()[event]) {
      this.text = appendJson(this.text, ["hooks"], [], event);
      this.created.push(`hooks.${event}`);
    }
    this.text = appendJson(this.text, ["hooks", event], { matcher, hooks: [handler] });
  }

  /** A group goes with its last hook. */
  remove(isUnwanted: (hook: Hook) => boolean): Hook[] {
    const unwanted = this.hooks().filter(isUnwanted);
    for (const { event, group, index } of unwanted.toReversed()) {
      const isAlone = this.hooks().filter((hook) => hook.event === event && hook.group === group).length === 1;
      this.text = removeJson(this.text, isAlone ? ["hooks", event, group] : ["hooks", event, group, "hooks", index]);
    }
    return unwanted;
  }

  /** Takes out the containers that we made, where they are empty again. */
  prune(created: string[]): void {
    for (const [event, groups] of Object.entries(this.events())) {
      if (groups.length === 0 && created.includes(`hooks.${event}`))
        this.text = removeJson(this.text, ["hooks", event]);
    }
    const { hooks } = this.values;
    if (isObject(hooks) && Object.keys(hooks).length === 0 && created.includes("hooks"))
      this.text = removeJson(this.text, ["hooks"]);
  }

  /** Writes through a symlink, and keeps the file's mode. */
  save({ removeIfEmpty = false } = {}): void {
    if (!this.isChanged) return;
    this.validate();
    const file = targetOf(this.path);
    if (removeIfEmpty && this.text === EMPTY) {
      removeFile(file);
      return;
    }
    mkdirSync(dirname(file), { recursive: true });
    const isAsRead = (): boolean => unlessMissing(() => readFileSync(file))?.toString() === this.original?.toString();
    const mode = statOf(file)?.mode;
    if (!replaceFile(file, this.encode(this.text), { mode: mode && mode & 0o777, durable: true, confirm: isAsRead })) {
      throw new MementoError("conflict", `${this.path} changed meanwhile`, "Run the command again.");
    }
  }

  private events(): Record<string, unknown[]> {
    return (this.values.hooks ?? {}) as Record<string, unknown[]>;
  }

  private validate(): void {
    const errors: ParseError[] = [];
    const values: unknown = parse(this.text, errors);
    const refuse = (why: string): never => {
      throw new MementoError(
        "bad-input",
        `${this.path} ${why}`,
        "Mend it and run the command again; nothing was changed.",
      );
    };
    const [error] = errors;
    if (error)
      refuse(
        `is not valid JSON (${printParseErrorCode(error.error)}, line ${this.text.slice(0, error.offset).split("\n").length})`,
      );
    const hooks = isObject(values) ? (values.hooks === undefined ? {} : values.hooks) : refuse("is not a JSON object");
    if (!isObject(hooks) || !Object.values(hooks).every(Array.isArray))
      refuse("has `hooks` that are not lists by event");
  }
}
