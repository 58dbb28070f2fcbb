import { type Command, InvalidArgumentError } from "commander";
import { type Context, loadContext } from "../config/context.js";
import { READ_ONLY_HINT, readOnlyFolders } from "../config/read-only-home.js";
import { MementoError } from "../core/errors.js";
import { finishInterruptedCommand } from "./finish-interrupted.js";
import { Output } from "./output.js";

export interface Invocation<Options = object> {
  context: Context;
  args: string[];
  options: Options;
  output: Output;
}

type Loader = (
  options: Record<string, unknown>,
) => Promise<{ default: (invocation: Invocation<never>) => void | Promise<void> }>;

/** The system's own message names a lock or a temporary file, which tells nobody what to do. */
function explained(error: unknown, context: Context): unknown {
  // On a read-only mount, making folders fails with ENOENT.
  const isRefusal = /\b(?:EACCES|EPERM|EROFS)\b|ENOENT.*mkdir|readonly database|unable to open database/.test(
    String(error),
  );
  const folders = isRefusal ? readOnlyFolders(context) : [];
  if (folders.length === 0) return error;
  return new MementoError("read-only", `Nothing can be written to ${folders.join(", ")}`, READ_ONLY_HINT, error);
}

/**
 * `usage` has a form such as `capture <file>`. The command's module is loaded only when it runs, and default-exports
 * its action.
 */
export function addCommand(program: Command, usage: string, summary: string, load: Loader): Command {
  const command = program.command(usage).description(summary);
  return command
    .option("--json", "print the result as JSON")
    .option("--dir <folder>", "work on this folder instead of the vault")
    .action(async () => {
      const options = command.optsWithGlobals<{ json?: boolean; dir?: string; dryRun?: boolean }>();
      const [context, { default: action }] = await Promise.all([loadContext(process.env, options.dir), load(options)]);
      const output = new Output(options.json === true, process.env);
      if (!options.dryRun) await finishInterruptedCommand(command.name(), context, output);
      try {
        await action({ context, args: command.args, options: options as never, output });
      } catch (error) {
        throw explained(error, context);
      }
    });
}

export function positiveInteger(typed: string): number {
  if (!/^[1-9]\d*$/.test(typed)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(typed);
}

export const repeated = (typed: string, earlier: string[] = []): string[] => [...earlier, typed];

export const examples = (...calls: string[]): string =>
  `\nExample${calls.length > 1 ? "s" : ""}:\n${calls.map((call) => `  memento ${call}`).join("\n")}`;

export const wholeNumber = (typed: string): number => (typed === "0" ? 0 : positiveInteger(typed));
