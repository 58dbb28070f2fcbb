import * as z from "zod";

/** Both the distiller and the call for earlier notes answer with these fields. */
export const triggerFields = {
  always: z.boolean(),
  cues: z.array(z.string()),
  on_command: z.array(z.string()),
  on_edit: z.array(z.string()),
  on_error: z.array(z.string()),
};

export const CUES_INSTRUCTION = `- cues: three requests of three to ten words, in the note's language, that the developer might type at that moment. They have forgotten the note, so they name the task that they are starting or the symptom that they see, never the lesson. Use everyday words that the title lacks, make the three differ in wording and occasion, and make each specific to this subject. For "Sum cart totals in integer cents": "checkout total is off by a penny", "add a discount to the basket", "round prices on the invoice". Not "fix the bug". Every note gets cues.`;

export const TRIGGER_INSTRUCTIONS = `A program that only compares words decides when to show a note, by these five fields. Picture the later moment at which the note would change what the agent does: a showing at any other moment is an interruption.

${CUES_INSTRUCTION}
- always: true only for the user's standing rule on how to work, whatever the session's subject: how to commit, write a pull request, test or report work, or which tool to use. It is shown at every start, so few notes deserve it. Never a fact, a design decision, or a rule on one part of the code.
- on_command: the program and subcommand, without arguments, at which the note changes what to do: "gh pr create". It matches every command that begins so. Not what most sessions run anyway, such as "git status", a search, or the plain build or test run, unless the note is about that very command. Usually none.
- on_edit: up to three narrow paths or globs, relative to the repository, whose editor probably needs the note: "src/cart/totals.js", "migrations/*.sql". A bare name matches in any folder. No whole language or source tree, and no central file that is edited for every reason. Often none.
- on_error: a distinctive stretch of an error message that you were shown and the note explains, copied exactly, without paths, ids or numbers that vary. Nothing that unrelated failures print too, such as "exit status 1".

Take commands, paths and messages only from what you were given. A program drops any other.`;
