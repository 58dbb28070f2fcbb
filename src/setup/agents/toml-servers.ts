import { isUtf8 } from "node:buffer";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import { MementoError } from "../../core/errors.js";
import { isObject, removeFile, replaceFile, statOf, unlessMissing } from "../../core/files.js";
import { isWritable } from "../../core/writable.js";
import { targetOf } from "../json-file.js";
import { isOurServer, SERVER_NAME } from "../mcp-servers.js";
import type { ServersFile } from "./agent-servers.js";

/** Our table, or one below it, reaches to the next blank line, comment or table. */
const OUR_TABLE = String.raw`^\[mcp_servers\.${SERVER_NAME}(?:\.[^\n]*)?\].*(?:\r?\n(?![ \t]*[[#]).+)*(?:\r?\n)?`;

function valuesIn(text: string): Record<string, unknown> | undefined {
  try {
    return parse(text.replace(/^\uFEFF/, ""), { integersAsBigInt: true });
  } catch {
    return undefined;
  }
}

const serversIn = ({ mcp_servers: servers }: Record<string, unknown> = {}): Record<string, unknown> =>
  isObject(servers) ? servers : {};

function withoutOurs(values: Record<string, unknown>): object {
  const { [SERVER_NAME]: _ours, ...others } = serversIn(values);
  return { ...values, mcp_servers: others };
}

/** This class edits the MCP servers in a TOML file as text, since writing the file anew would lose its comments. */
export class TomlServers implements ServersFile {
  readonly created: string[] = [];
  readonly values: Record<string, unknown>;
  private readonly original: string | undefined;
  private text: string;

  constructor(readonly path: string) {
    this.original = this.read();
    this.text = this.original ?? "";
    if (this.original === undefined) this.created.push("file");
    const values = valuesIn(this.text);
    // The parser's own message quotes the lines nearby, which may hold a key.
    if (!values) throw new MementoError("bad-input", `${path} is not valid TOML`, "Mend it and run the command again.");
    this.values = values;
  }

  get server(): unknown {
    return serversIn(valuesIn(this.text))[SERVER_NAME];
  }

  get isReadOnly(): boolean {
    return !isWritable(targetOf(this.path)) || !isWritable(dirname(targetOf(this.path)));
  }

  set(server: Record<string, unknown>): void {
    this.remove();
    const table = `${this.text === "" ? "" : "\n"}${stringify({ mcp_servers: { [SERVER_NAME]: server } }).trim()}\n`;
    this.edit([this.text + (this.text.includes("\r\n") ? table.replaceAll("\n", "\r\n") : table)], true);
  }

  remove(): void {
    if (!isOurServer(this.server)) return;
    // The line break before the table came with it, unless the lines around it now need one.
    const patterns = [String.raw`(?:\r?\n)?${OUR_TABLE}`, OUR_TABLE];
    this.edit(
      patterns.map((pattern) => this.text.replace(new RegExp(pattern, "gm"), "")),
      false,
    );
  }

  save({ removeIfEmpty = false } = {}): void {
    const file = targetOf(this.path);
    if (removeIfEmpty && this.text === "") return void removeFile(file);
    mkdirSync(dirname(file), { recursive: true });
    const mode = (statOf(file)?.mode ?? 0o600) & 0o777;
    if (!replaceFile(file, this.text, { mode, durable: true, confirm: () => this.read() === this.original }))
      throw new MementoError("conflict", `${this.path} changed meanwhile`, "Run the command again.");
  }

  private read(): string | undefined {
    const bytes = unlessMissing(() => readFileSync(this.path));
    // Saving would replace the bytes that cannot be read.
    if (bytes && !isUtf8(bytes))
      throw new MementoError("bad-input", `${this.path} is not UTF-8`, "Save it so, and run the command again.");
    return bytes?.toString();
  }

  /** The first text is taken that changes our server as wanted, and nothing else. */
  private edit(texts: string[], hasServer: boolean): void {
    const edited = texts.find((text) => {
      const values = valuesIn(text);
      const isDone = values !== undefined && SERVER_NAME in serversIn(values) === hasServer;
      return isDone && isDeepStrictEqual(withoutOurs(values), withoutOurs(this.values));
    });
    if (edited === undefined)
      throw new MementoError(
        "bad-input",
        `${this.path} lists its servers in a form that Memento cannot edit`,
        "Edit it by hand.",
      );
    this.text = edited;
  }
}
