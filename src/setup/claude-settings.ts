import { join } from "node:path";
import { isObject } from "../core/files.js";
import { appendJson, removeJson } from "./json-edit.js";
import { JsonFile } from "./json-file.js";

export type Handler = Record<string, unknown>;

export interface Hook {
  event: string;
  matcher?: string;
  handler: Handler;
}

/** This class edits Claude Code's `settings.json`. */
export class ClaudeSettings extends JsonFile {
  constructor(claudeFolder: string) {
    super(join(claudeFolder, "settings.json"));
  }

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

  /** The person may have put the rule in any of the lists, and that is their answer. */
  hasRule(rule: string): boolean {
    return ["allow", "ask", "deny"].some((list) => this.rules(list).includes(rule));
  }

  /** The result is false, with nothing changed, when `permissions` has a shape that we do not know. */
  allow(rules: string[]): boolean {
    const { permissions = {} } = this.values;
    if (!isObject(permissions) || !(permissions.allow === undefined || Array.isArray(permissions.allow))) return false;
    if (this.values.permissions === undefined) {
      this.text = appendJson(this.text, [], {}, "permissions");
      this.created.push("permissions");
    }
    if (permissions.allow === undefined) {
      this.text = appendJson(this.text, ["permissions"], [], "allow");
      this.created.push("permissions.allow");
    }
    for (const rule of rules) {
      this.text = appendJson(this.text, ["permissions", "allow"], rule);
      this.created.push(`permissions.allow.${rule}`);
    }
    return true;
  }

  /** The rules that we added are removed and returned. The containers that we made go too, if they are empty again. */
  disallow(created: string[]): unknown[] {
    const ours = [...this.rules("allow").entries()].filter(([, rule]) => created.includes(`permissions.allow.${rule}`));
    if (ours.length === 0) return [];
    for (const [index] of ours.toReversed()) this.text = removeJson(this.text, ["permissions", "allow", index]);
    if (this.rules("allow").length === 0 && created.includes("permissions.allow"))
      this.text = removeJson(this.text, ["permissions", "allow"]);
    if (Object.keys(this.values.permissions ?? {}).length === 0 && created.includes("permissions"))
      this.text = removeJson(this.text, ["permissions"]);
    return ours.map(([, rule]) => rule);
  }

  private rules(list: string): unknown[] {
    const { permissions } = this.values;
    return isObject(permissions) && Array.isArray(permissions[list]) ? permissions[list] : [];
  }

  private events(): Record<string, unknown[]> {
    return (this.values.hooks ?? {}) as Record<string, unknown[]>;
  }

  protected flaw({ hooks = {} }: Record<string, unknown>): string | undefined {
    return isObject(hooks) && Object.values(hooks).every(Array.isArray)
      ? undefined
      : "has `hooks` that are not lists by event";
  }
}
