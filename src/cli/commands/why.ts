import { isExpired } from "../../archive/store.js";
import { isRunByAgent } from "../../config/context.js";
import { oneLine, printable } from "../../core/text.js";
import { readableStamp } from "../../core/time.js";
import type { Provenance } from "../../notes/provenance.js";
import { provenanceOrStory, type SessionStory } from "../../recall/timeline/session-story.js";
import { timelineLines } from "../../recall/timeline/wording.js";
import type { Invocation } from "../command.js";
import type { Output } from "../output.js";

const indent = (text: string, margin: string): string => printable(text).replace(/\n+/g, `\n${margin}`);

function citationLines(
  { quote, turn, dialogue }: Provenance["evidence"][number],
  archived: boolean,
  output: Output,
): string[] {
  if (turn === null)
    return ["", `> ${indent(quote, "> ")}`, ...(archived ? ["These words are not in the archived session."] : [])];
  const lines = dialogue.map(({ speaker, text, cited }) => {
    const marked = cited ? text.replace(quote, () => `»${quote}«`) : text;
    const shown = indent(marked, " ".repeat(13)).replace(/»[\s\S]*«/, (words) =>
      cited ? output.style("yellow", words) : words,
    );
    return `${cited ? "▶" : " "} ${output.style("bold", speaker.padEnd(10))} ${shown}`;
  });
  return ["", `Turn ${turn}, ${readableStamp(dialogue.find(({ cited }) => cited)?.date ?? "")}`, ...lines];
}

function amendmentLines(amendment: Provenance["amendments"][number], output: Output): string[] {
  const { date, session_id: id, removed, added, evidence } = amendment;
  return [
    "",
    output.style("bold", `Amended ${readableStamp(date)}${id ? `, in session ${oneLine(id)}` : ""}`),
    ...removed.map((sentence) => output.style("red", `- ${oneLine(sentence)}`)),
    ...added.map((sentence) => output.style("green", `+ ${oneLine(sentence)}`)),
    ...evidence.flatMap((citation) => citationLines(citation, false, output)),
  ];
}

function relativeLines(heading: string, notes: Provenance["supersedes"]): string[] {
  return notes.length === 0
    ? []
    : ["", heading, ...notes.map(({ path, title, date }) => `  ${date.slice(0, 10)}  ${title}  (${path})`)];
}

function storyLines({ session_id: id, days, archived, resume, turns }: SessionStory, output: Output): string[] {
  const bold = (text: string): string => output.style("bold", text);
  return [
    bold(`Session ${oneLine(id)}`),
    `Resume: ${oneLine(resume)}`,
    ...(days.length > 0 ? ["", ...timelineLines(days, bold)] : []),
    "",
    archived ? bold("Turns") : "It is not in this machine's conversation archive.",
    ...turns.flatMap(({ turn, date, summary }, at) => [
      ...(turn > (turns[at - 1]?.turn ?? 0) + 1 ? ["   …"] : []),
      `${String(turn).padStart(4)}  ${output.style("dim", readableStamp(date))}  ${oneLine(summary)}`,
    ]),
  ];
}

export default async function why({ context, args: [name = ""], output }: Invocation): Promise<void> {
  const found = await provenanceOrStory(context, name);
  if ("days" in found) return output.result(found, () => storyLines(found, output));
  const when = found.date ? `, ${readableStamp(found.date)}` : "";
  const days = context.settings.conversation_retention_days;
  const isPastRetention = isExpired(context, Date.parse(found.date ?? ""));
  output.result(found, () => [
    `${output.style("bold", found.title)}  (${found.path})`,
    found.session_id
      ? `From session ${found.session_id}${when}`
      : `It names no session${found.source ? `; its source is ${found.source}` : ""}${when}`,
    found.resume && `Resume: ${found.resume}`,
    found.not_on &&
      `It is about code of ${found.branch ? `the branch ${found.branch}` : "a branch"} that is not on ${found.not_on}.`,
    ...found.doubts.map((doubt) => `Doubtful: ${doubt}`),
    found.archived_because && `Archived: ${found.archived_because}`,
    found.session_id !== null &&
      !found.archived &&
      `That session is not in this machine's conversation archive${isPastRetention ? `, which keeps ${days} days (conversation_retention_days)` : ""}${isRunByAgent(context) ? ", or is not open to this agent" : ""}.`,
    ...(found.evidence.length === 0 && found.amendments.length === 0
      ? ["It quotes nothing."]
      : found.evidence.flatMap((citation) =>
          citation.session_id === found.session_id
            ? citationLines(citation, found.archived, output)
            : ["", `Confirmed in session ${citation.session_id}`, ...citationLines(citation, false, output).slice(1)],
        )),
    ...found.amendments.flatMap((amendment) => amendmentLines(amendment, output)),
    found.synthesized_from.length > 0 && `It was drawn from: ${found.synthesized_from.join(", ")}`,
    ...relativeLines("It supersedes", found.supersedes),
    ...relativeLines("It is superseded by", found.superseded_by),
  ]);
}
