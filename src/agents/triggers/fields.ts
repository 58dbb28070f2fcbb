import * as z from "zod";

/** Both the distiller and the call for earlier notes answer with these fields. */
export const triggerFields = {
  always: z.boolean(),
  cues: z.array(z.string()),
  on_command: z.array(z.string()),
  on_edit: z.array(z.string()),
  on_error: z.array(z.string()),
};

export const CUES_INSTRUCTION = `- cues: three short requests, of three to ten words each, that the developer might type at that moment. They have forgotten the note, so they name the task that they are starting or the symptom that they see, never the lesson. Use the everyday words that the title lacks, and make the three differ in wording and in occasion. Each must be specific enough to mean this subject and no other in the project. For "Sum cart totals in integer cents": "checkout total is off by a penny", "add a discount to the basket", "round prices on the invoice". Not "fix the bug", and not the title again. Every note gets cues, in its own language.`;

export const TRIGGER_INSTRUCTIONS = `A program with no judgement decides when to show a note. It compares words, and has only the note and these five fields, so picture the later moment at which the note would change what the agent does. Each showing at any other moment is an interruption.

${CUES_INSTRUCTION}
- always: true only for the user's standing rule on how to work, which holds in most sessions whatever their subject, so that no request would ever be about it: how to commit, write a pull request, test, check or report work, or which tool to use. It is put before the agent at the start of every session, at a cost each time, so few notes deserve it. False for a fact, a fault, a design decision, and any rule on one feature or one part of the code.
- on_command: the first words of a shell command at which the note changes what to do, such as "gh pr create" or "terraform apply": the program and its subcommand, without the arguments of one occasion. It matches every command that begins so. Leave out what is run in most sessions for all sorts of reasons, such as "git status", "git diff", a search, or the plain build or test run, unless the note is about that very command. Usually none.
- on_edit: up to three paths or globs, relative to the repository, such that whoever edits a matching file probably needs the note: "src/cart/totals.js", "migrations/*.sql". A bare name matches in any folder. Keep it narrow: no whole language or source tree, and no central file that is edited for every reason. None if the note is not about changing particular files.
- on_error: a distinctive stretch of an error message that the note explains, copied exactly, without the parts that vary, such as paths, ids and numbers. It is matched literally against the output of failed commands, so nothing that unrelated failures print too, such as "exit status 1". None unless you were shown the message.

Take commands, paths and messages only from what you were given. A program drops any other.`;
