import { type Command, InvalidArgumentError } from "commander";
import { type Context, loadContext } from "../config/context.js";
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

/** Declares a command, such as `capture <file>`. Its module is loaded only when it runs, and default-exports its action. */
export function addCommand(program: Command, usage: string, summary: string, load: Loader): Command {
  const command = program.command(usage).description(summary);
  return command
    .option("--json", "print the result as JSON")
    .option("--dir <folder>", "work on this folder instead of the vault")
    .action(async () => {
      const options = command.optsWithGlobals<{ json?: boolean; dir?: string }>();
      const [context, { default: action }] = await Promise.all([loadContext(process.env, options.dir), load(options)]);
      await action({
        context,
        args: command.args,
        options: options as never,
        output: new Output(options.json === true, process.env),
      });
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
