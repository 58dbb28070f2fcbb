import { writeSetting } from "../config/write-setting.js";
import { describeError } from "../core/errors.js";
import type { Invocation } from "./command.js";
import { confirm } from "./confirm.js";

export const AUTO_SYNC_HINT = "To sync in the background: memento config set auto_sync true";

export async function offerAutoSync({ context, output }: Invocation): Promise<void> {
  const question = "Keep your machines in sync by themselves, when a session starts and after it ends?";
  if (!(await confirm(question))) return output.note(AUTO_SYNC_HINT);
  try {
    writeSetting(context.folders.settingsFile, "auto_sync", true);
    console.log(`${output.style("green", "✓")} Set auto_sync to true`);
  } catch (error) {
    output.note(`auto_sync stays off: ${describeError(error)}`);
  }
}
