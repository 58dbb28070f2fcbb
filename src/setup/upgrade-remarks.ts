import type { Context } from "../config/context.js";
import type { InstallRecord } from "../config/install-record.js";
import { VERSION } from "../core/package.js";
import { keepsTypedWords } from "../habits/typed-words.js";
import { chooseBackend } from "../llm/backend.js";

/** These settings are on by default, and cause model calls that 0.2.0 did not make. */
const CALLS_SINCE_0_3 = [
  ["add_triggers", "your earlier notes, once, to say when each applies"],
  ["learn_habits", "what you typed in recent sessions, to learn your habits"],
] as const;

function newCalls(context: Context): string[] {
  if (chooseBackend(context).name === "offline") return [];
  const isOn = { add_triggers: context.settings.add_triggers, learn_habits: keepsTypedWords(context) };
  return CALLS_SINCE_0_3.filter(([key]) => isOn[key]).map(
    ([key, what]) =>
      `New: within the daily cap, the model is sent ${what}. To stop it: memento config set ${key} false`,
  );
}

/** The person hears of new model calls before the first is made, since an install starts no worker. */
export function upgradeRemarks(context: Context, earlier: InstallRecord | undefined): string[] {
  if (!earlier || earlier.version === VERSION) return [];
  // An earlier server cannot read the new index, and builds it again in its own format.
  const restart = `Restart the sessions that are open. They still run the MCP server of ${earlier.version}, so recall may fail.`;
  return [
    ...(/^0\.[12]\./.test(earlier.version) ? newCalls(context) : []),
    ...(earlier.recall === "off" ? [] : [restart]),
  ];
}
