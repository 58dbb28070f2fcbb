import * as z from "zod";
import { OTHER_AGENTS } from "../../coding-agents/adapters.js";
import type { Context } from "../../config/context.js";
import { expandPath } from "../../config/folders.js";
import { findRepository } from "../../core/repository.js";
import { saveOpenWork } from "../../notes/open-work.js";
import type { SaveOptions } from "../../notes/save-drafts.js";
import { saveOne } from "../../notes/save-one.js";
import { checkoutsWorkedOn } from "../../notes/worked-on.js";
import { isTypedRule, mayAgentAmend } from "../../triage/typed-rules.js";
import { type Draft, NOTE_TYPES } from "../../vault/draft.js";
import type { Note } from "../../vault/note.js";
import { forWriting, isFolder, requireNoteSize } from "../access.js";
import { ADDS, jsonResult, type ToolSet, workingFolder } from "../tool.js";

const inputSchema = {
  title: z.string().describe("The claim itself, such as: Sum cart totals in integer cents"),
  body: z.string().describe("One idea and its reason, in a few sentences that make sense without this conversation"),
  note_type: z.enum(NOTE_TYPES).default("discovery"),
  tags: z.array(z.string()).optional(),
  certainty: z
    .int()
    .min(1)
    .max(5)
    .optional()
    .describe("1 speculative, 2 observed, 3 confirmed, 4 shipped, 5 established"),
  validity_context: z.string().optional().describe("What would have to change for the note to be wrong"),
  amends: z.string().optional().describe("A note to revise in place. Give its whole new title and body"),
  supersedes: z.string().optional().describe("The path or name of a note that this one makes obsolete"),
  files: z.array(z.string()).optional().describe("The repository's files that it is about"),
  depends_on: z
    .array(z.string())
    .optional()
    .describe('Names, paths or versions ("express 4") in the repository whose removal would end the claim; [] if none'),
  evidence: z.array(z.string()).optional().describe("Words copied exactly from this conversation"),
  related: z.array(z.string()).optional().describe("Names of related notes"),
  cues: z
    .array(z.string())
    .optional()
    .describe("Three short requests by someone who needs the note and does not know it"),
  always: z
    .boolean()
    .optional()
    .describe("Give it at every start. Only for the user's own rule on how to work, with their words in evidence"),
  on_command: z.array(z.string()).optional().describe("First words of a shell command at which it changes what to do"),
  on_edit: z.array(z.string()).optional().describe("Narrow globs of the repository's files whose editor needs it"),
  on_error: z.array(z.string()).optional().describe("Distinctive literal text of a failure that it explains"),
  open_work: z
    .boolean()
    .default(false)
    .describe(
      "Save it as what is left to do on this branch, in place of the last such note. An empty body closes that",
    ),
  project: z
    .string()
    .optional()
    .describe('The working directory or a project\'s name; "" if it holds everywhere. Default: the current repository'),
  branch: z.string().optional(),
  session_id: z.string().optional(),
};

/** Some clients start the server in the home folder, which is no project unless the note's files lie in one. */
function placeOf(
  context: Context,
  project: string | undefined,
  files: string[] = [],
): Pick<SaveOptions, "folder" | "project"> {
  if (isFolder(project)) return { folder: workingFolder(context, project) };
  const folder = workingFolder(context);
  if (project !== undefined) return { folder, project: project || null };
  const isInRepository = findRepository(folder, context.folders.home) ?? checkoutsWorkedOn(context, folder, files)[0];
  return { folder, project: isInRepository ? undefined : null };
}

export const addStoreTool: ToolSet = (server, loadContext) => {
  server.registerTool(
    "memento_store",
    {
      description:
        "Save one note for later sessions: a settled decision, a root cause, a surprise or a standing preference. Search first, and skip what a note already says.",
      inputSchema,
      annotations: { ...ADDS, idempotentHint: true },
    },
    ({ note_type: type, project, branch, session_id, open_work, ...draft }, { _meta = {} }) =>
      jsonResult(async () => {
        requireNoteSize(draft);
        const loaded = await loadContext();
        const place = placeOf(loaded, project, draft.files);
        const top = findRepository(place.folder, loaded.folders.home)?.root ?? place.folder;
        const files = (draft.files ?? []).map((file) => expandPath(file, loaded.folders.home, top));
        const context = forWriting(loaded, place.folder, ...files);
        const told = OTHER_AGENTS.map((agent) => agent.sessionOfCall?.(_meta)).find(Boolean);
        const sessionId = session_id || told || context.env.CLAUDE_CODE_SESSION_ID;
        if (open_work) {
          const { commitProblem, ...saved } = await saveOpenWork(context, draft.body.trim() ? [draft] : [], {
            folder: place.folder,
            byAgent: true,
            sessionId,
          });
          return { ...saved, warning: commitProblem };
        }
        const isPersonsRule = (rule: Draft): boolean => isTypedRule(context, sessionId, rule);
        const mayAmend = (note: Note, change: Draft): boolean => mayAgentAmend(context, sessionId, note, change);
        const options = { ...place, branch, sessionId, source: "mcp", isPersonsRule, mayAmend };
        const saved = await saveOne(context, { ...draft, type }, options);
        return { ...saved, idempotent: saved.created || saved.amended ? undefined : true };
      }),
  );
};
