import { oneLine } from "../../core/text.js";
import { leftOutRemark } from "../../notes/agent-access.js";
import { selectTimeline, type TimelineSelection } from "../../recall/timeline/select.js";
import { timelineLines } from "../../recall/timeline/wording.js";
import type { Invocation } from "../command.js";
import { selectionOf } from "../filter-options.js";

export default async function timeline({ context, options, output }: Invocation<TimelineSelection>): Promise<void> {
  const { project } = selectionOf(context, options);
  const entries = await selectTimeline(context, { ...options, project });
  output.result(entries, () => timelineLines(entries, (text) => output.style("bold", text)));
  if (entries.length > 0) return;
  const whose = options.project ? ` for ${oneLine(options.project)}` : "";
  output.note(
    `Nothing is logged${whose} in that time. --since looks further back, and \`memento import\` brings in past sessions.`,
  );
  const remark = leftOutRemark(context);
  if (remark) output.note(remark);
}
