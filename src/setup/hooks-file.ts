import { isObject } from "../core/files.js";
import { appendJson, removeJson } from "./json-edit.js";
import { JsonFile } from "./json-file.js";

export type Handler = Record<string, unknown>;

export interface Hook {
  event: string;
  matcher?: string;
  handler: Handler;
}

export function asSettings(hooks: Hook[]): string {
  const byEvent = hooks.map(({ event, matcher, handler }) => [event, [{ matcher, hooks: [handler] }]]);
  return JSON.stringify({ hooks: Object.fromEntries(byEvent) }, null, 2);
}

/** Older settings of Gemini CLI have switches beside the events, in lower case. */
const eventsIn = (hooks: object): [string, unknown][] => Object.entries(hooks).filter(([name]) => /^[A-Z]/.test(name));

/** This class edits a JSON file with `hooks` in Claude Code's shape, which other agents have taken over. */
export class HooksFile extends JsonFile {
  hooks(): (Hook & { group: number; index: number })[] {
    return Object.entries(this.events()).flatMap(([event, groups]) =>
      groups.flatMap((group, groupIndex) =>
        (isObject(group) && Array.isArray(group.hooks) ? group.hooks : []).flatMap((handler: unknown, index) => {
          const matcher = isObject(group) && typeof group.matcher === "string" ? group.matcher : undefined;
          return isObject(handler) ? [{ event, matcher, handler, group: groupIndex, index }] : [];
        }),
      ),
    );
  }

  add({ event, matcher, handler }: Hook): void {
    if (this.values.hooks === undefined) {
      this.text = appendJson(this.text, [], {}, "hooks");
      this.created.push("hooks");
    }
    if (!this.events()[event]) {
      this.text = appendJson(this.text, ["hooks"], [], event);
      this.created.push(`hooks.${event}`);
    }
    this.text = appendJson(this.text, ["hooks", event], { matcher, hooks: [handler] });
  }

  /** A group goes with its last hook. */
  remove(isUnwanted: (hook: Hook) => boolean): Hook[] {
    const unwanted = this.hooks().filter(isUnwanted);
    for (const { event, group, index } of unwanted.toReversed()) {
      const isAlone = this.hooks().filter((hook) => hook.event === event && hook.group === group).length === 1;
      this.text = removeJson(this.text, isAlone ? ["hooks", event, group] : ["hooks", event, group, "hooks", index]);
    }
    return unwanted;
  }

  /** The containers that we made are removed if they are empty again. */
  prune(created: string[]): void {
    for (const [event, groups] of Object.entries(this.events())) {
      if (groups.length === 0 && created.includes(`hooks.${event}`))
        this.text = removeJson(this.text, ["hooks", event]);
    }
    const { hooks } = this.values;
    if (isObject(hooks) && Object.keys(hooks).length === 0 && created.includes("hooks"))
      this.text = removeJson(this.text, ["hooks"]);
  }

  private events(): Record<string, unknown[]> {
    return Object.fromEntries(eventsIn(this.values.hooks ?? {})) as Record<string, unknown[]>;
  }

  protected flaw({ hooks = {} }: Record<string, unknown>): string | undefined {
    return isObject(hooks) && eventsIn(hooks).every(([, groups]) => Array.isArray(groups))
      ? undefined
      : "has `hooks` that are not lists by event";
  }
}
