import { join } from "node:path";
import { isObject } from "../core/files.js";
import { HooksFile } from "./hooks-file.js";
import { appendJson, removeJson } from "./json-edit.js";

/** This class edits Claude Code's `settings.json`. */
export class ClaudeSettings extends HooksFile {
  constructor(claudeFolder: string) {
    super(join(claudeFolder, "settings.json"));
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
}
