/** A shell can only pass on such a word: it is plain, in single quotes, or in double quotes with nothing to expand. */
const WORD = /[\w./:=,@+\u0080-\uffff-]+|'[^']*'|"[^"$`\\]*"/.source;
const READING = new RegExp(`^memento (?:search|ls|cat|why)(?: +(?:${WORD}))*$`);
const LONGEST_COMMAND = 2000;

/** A command passes if it only reads the vault. `--dir` would reach any Markdown file on the disk. */
export function onlyReadsVault(command: string): boolean {
  return command.length <= LONGEST_COMMAND && READING.test(command.trim()) && !/ ["']?--dir\b/.test(command);
}
