import { parseFrontmatter } from "../../vault/frontmatter.js";
import { formatFrontmatter } from "../../vault/note-text.js";
import { TRIGGER_LIST } from "../../vault/trigger-properties.js";
import { mapVersions, mergeAsSets, undisputed, type Versions } from "./three-way.js";

/** A chooser picks which of two incompatible versions to keep. */
export type Choose = <T>(versions: Versions<T>) => T;

const KEY = /^(?![\s#]|- )([^:\n]+):(?=\s)/;
/** For these properties, the larger or the smaller of two values says all that both do. */
const LARGER_WINS = /^(?:certainty|reviewed|modified|updated|verified-at|restored-on)$/;
const SMALLER_WINS = /^(?:doubtful-since|superseded-on|archived-on|always)$/;
/** Both machines archived the note or named the trunk, and one account of that is enough. */
const EITHER_WILL_DO = /^(?:archived-(?:from|because)|not-on|merged-into)$/;

/** Each property keeps its lines and the comments below it. The text before the first one has the empty key. */
function propertiesIn(source: string): Map<string, string> {
  const properties = new Map<string, string>();
  let key = "";
  for (const line of source.split(/(?<=\n)/)) {
    key = KEY.exec(line)?.[1] ?? key;
    properties.set(key, (properties.get(key) ?? "") + line);
  }
  return properties;
}

function readValue(lines: string): unknown {
  const { properties, problem } = parseFrontmatter(`---\n${lines}---\n`);
  return problem ? undefined : (Object.values(properties)[0] ?? "");
}

function itemsOf(value: unknown): string[] | undefined {
  const items: unknown[] = value === "" ? [] : Array.isArray(value) ? value : [value];
  return items.every((item) => typeof item === "string") ? items : undefined;
}

function mergeProperty(key: string, lines: Versions<string>, choose: Choose): string {
  const agreed = undisputed(lines);
  if (agreed) return agreed.value;
  const values = mapVersions(lines, readValue);
  const { base, ours, theirs } = mapVersions(values, itemsOf);
  if (!key || !base || !ours || !theirs) return choose(lines);
  if (key === "superseded-by" || TRIGGER_LIST.test(key) || Object.values(values).some(Array.isArray)) {
    const items = mergeAsSets({ base, ours, theirs });
    // An empty list of cues says that a model was asked.
    return items.length > 0 || key === "cues" ? formatFrontmatter({ [key]: items }).slice(4, -4) : "";
  }
  const [here = "", there = ""] = [ours[0], theirs[0]];
  if (here === there || EITHER_WILL_DO.test(key)) return lines.theirs;
  if (LARGER_WINS.test(key)) return here > there ? lines.ours : lines.theirs;
  if (SMALLER_WINS.test(key)) return !there || (here && here < there) ? lines.ours : lines.theirs;
  return choose(lines);
}

/**
 * `sources` holds the text between the frontmatter's fences. It is merged property by property, and a list item by
 * item.
 */
export function mergeProperties(sources: Versions<string>, choose: Choose): string {
  const agreed = undisputed(sources);
  if (agreed) return agreed.value;
  const versions = mapVersions(sources, propertiesIn);
  const merged = new Map<string, string>();
  for (const key of new Set(["", ...versions.theirs.keys(), ...versions.ours.keys()])) {
    merged.set(
      key,
      mergeProperty(
        key,
        mapVersions(versions, (properties) => properties.get(key) ?? ""),
        choose,
      ),
    );
  }
  // The date goes with the doubts, whichever side cleared it.
  const since = [versions.ours, versions.theirs].map((side) => side.get("doubtful-since")).find(Boolean);
  if (since && merged.has("doubtful"))
    merged.set("doubtful-since", merged.get("doubtful") ? merged.get("doubtful-since") || since : "");
  return [...merged.values()].join("");
}
