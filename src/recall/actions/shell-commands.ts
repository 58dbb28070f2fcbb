/* This reads just enough of the shell's grammar to tell where commands begin. It never fails, and runs nothing. */

const MOST_DEPTH = 20;
const PLAIN = /[^\s\\'"`$;&|()<>]+/y;
const QUOTED = /[^\\"`$]+/y;
const HERE_DOCUMENT = /<<(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|[^\s'";&|()<>])+)/y;
const REDIRECTION = /<<<|&>>?|[<>][<>&|]?/y;
/** These words stand before a command without being one. */
const PREFIX = /^(?:[A-Za-z_]\w*\+?=|(?:[!{]|if|then|elif|else|while|until|do)$)/;
/** These programs run the command that follows their own options. */
const RUNNER = /^(?:time|timeout|env|sudo|command|exec|nohup|nice|xargs|npx|bunx|uvx|python3?)$/;
const RUNS = /^(?:uv|poetry|pipenv|pnpm|npm|yarn|bundle|mise) (?:run|exec|dlx)$/;

class Reader {
  readonly commands: string[][] = [];
  private at = 0;
  private hereDocuments: { end: string; isIndented: boolean }[] = [];

  constructor(private readonly text: string) {}

  /** Commands are read up to `closer`, which ends a substitution or a subshell. */
  readList(depth: number, closer?: string): void {
    let words: string[] = [];
    const endCommand = (): void => {
      if (words.length > 0) this.commands.push(words);
      words = [];
    };
    while (this.at < this.text.length && this.text[this.at] !== closer) {
      const character = this.text.charAt(this.at);
      if (character === "#") this.readUpTo("\n");
      else if (this.text.startsWith("\\\n", this.at)) this.at += 2;
      else if (this.readRedirection()) continue;
      else if (/[\s;&|()]/.test(character)) {
        this.at++;
        if (/[\n;&|()]/.test(character)) endCommand();
        if (character === "\n") this.skipHereDocuments();
        if (character === "(") this.readNested(depth, ")");
      } else words.push(this.readWord(depth, closer));
    }
    endCommand();
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private readUpTo(end: string): string {
    const [from, found] = [this.at, this.text.indexOf(end, this.at)];
    this.at = found < 0 ? this.text.length : found;
    return this.text.slice(from, this.at);
  }

  private readNested(depth: number, closer: string): void {
    if (depth >= MOST_DEPTH) this.at = this.text.length;
    // In arithmetic, `<<` is a shift and begins no here-document.
    else if (closer === ")" && this.text[this.at] === "(" && this.text[this.at - 1] === "(") this.readUpTo(")");
    else this.readList(depth + 1, closer);
    this.at++;
  }

  private readRedirection(): boolean {
    const match = this.take(HERE_DOCUMENT);
    if (match) this.hereDocuments.push({ end: (match[2] ?? "").replace(/['"\\]/g, ""), isIndented: match[1] === "-" });
    return (match ?? this.take(REDIRECTION)) !== null;
  }

  private skipHereDocuments(): void {
    for (const { end, isIndented } of this.hereDocuments.splice(0)) {
      while (this.at < this.text.length) {
        const line = this.readUpTo("\n");
        this.at++;
        if ((isIndented ? line.replace(/^\t+/, "") : line) === end) break;
      }
    }
  }

  private readWord(depth: number, closer?: string): string {
    let word = "";
    let isQuoted = false;
    while (this.at < this.text.length) {
      word += this.take(isQuoted ? QUOTED : PLAIN)?.[0] ?? "";
      const character = this.text.charAt(this.at);
      if (!isQuoted && (character === closer || /[\s;&|()<>]/.test(character))) break;
      this.at++;
      if (character === '"') isQuoted = !isQuoted;
      else if (character === "\\") word += this.text.charAt(this.at++).replace("\n", "");
      else if (character === "`") this.readNested(depth, "`");
      else if (character === "'") {
        word += this.readUpTo("'");
        this.at++;
      } else if (character === "$" && this.text[this.at] === "(") {
        this.at++;
        this.readNested(depth, ")");
      } else word += character;
    }
    return word;
  }
}

/** Each simple command of a pipeline or list is given as its words, without their quotes. */
export function commandsIn(text: string): string[][] {
  const reader = new Reader(text);
  reader.readList(0);
  return reader.commands;
}

/** An option, a number and what follows a short option are no program or subcommand. */
const isArgument = (words: string[], at: number): boolean =>
  /^(?:-|\d)/.test(words[at] ?? "") || /^-[A-Za-z]$/.test(words[at - 1] ?? "");

const withoutDot = (path: string): string => path.replace(/^\.\//, "");

function continuesWith(words: string[], start: number, wanted: string[]): boolean {
  return wanted.every((expected, place) => {
    const word = words[start + place] ?? "";
    if (word === expected) return true;
    if (place < wanted.length - 1 || !word.startsWith(expected)) return false;
    const isCutShort = /[\p{L}\p{N}_]$/u.test(expected) && /^[\p{L}\p{N}_-]/u.test(word.slice(expected.length));
    return !isCutShort;
  });
}

function beginsAt(words: string[], start: number, [program = "", ...rest]: string[]): boolean {
  const written = words[start] ?? "";
  // A program is the same one when it is called by its path.
  const called = program.includes("/") ? withoutDot(written) : written.slice(written.lastIndexOf("/") + 1);
  if (rest.length === 0) return continuesWith([called], 0, [withoutDot(program)]);
  if (called !== withoutDot(program)) return false;
  // The program's own options may stand before its subcommand, as in `git -C app commit`.
  for (let at = start + 1; !continuesWith(words, at, rest); at++)
    if (at >= words.length || !isArgument(words, at)) return false;
  return true;
}

function begins(words: string[], wanted: string[]): boolean {
  let isRun = false;
  for (const [at, word] of words.entries()) {
    if (beginsAt(words, at, wanted)) return true;
    if (RUNNER.test(word) || RUNS.test(`${word} ${words[at + 1]}`) || RUNS.test(`${words[at - 1]} ${word}`))
      isRun = true;
    else if (!PREFIX.test(word) && !(isRun && isArgument(words, at))) break;
  }
  return false;
}

/** One of `commands` must begin as `pattern` does. A pattern that is itself a pipeline needs each of its parts. */
export function matchesCommand(pattern: string, commands: string[][]): boolean {
  const parts = commandsIn(pattern);
  return parts.length > 0 && parts.every((wanted) => commands.some((words) => begins(words, wanted)));
}
