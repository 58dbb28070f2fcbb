import type { Context } from "../../config/context.js";
import { readCollections } from "../../qmd/collections.js";
import { askQmd, findQmd } from "../../qmd/program.js";
import { wantedCollections } from "../../qmd/settings.js";
import { lastUpdate, updateCollection, updateCommand, vaultCollection } from "../../qmd/update.js";
import { type Check, type Finding, ok } from "./finding.js";

/** The check throws whatever would keep the worker from trying an update, and reports a try that failed. */
function checkUpdates(context: Context, qmd: string, name: string): Finding[] {
  updateCommand(context, qmd, vaultCollection(context, name));
  const { problem } = lastUpdate(context);
  if (!problem) return [];
  return [
    {
      level: "problem",
      detail: `The last update of "${name}" failed. ${problem}`,
      mend: "Run `memento work` to try again.",
      fix: () => updateCollection(context, qmd, name),
    },
  ];
}

export const checkQmd: Check = async (context) => {
  const wanted = wantedCollections(context);
  if (wanted.length === 0) return [];
  const qmd = findQmd(context);
  if (!qmd) {
    // This is only a note, since memento-vault's settings name a collection for people who never had QMD.
    const mend = "Install QMD, or remove qmd_collection and extra_qmd_collections from the settings.";
    return [{ level: "note", detail: "There is no `qmd` on the PATH, so search goes without it.", mend }];
  }
  const known = readCollections(context).map(({ name }) => name);
  const present = wanted.filter((name) => known.includes(name));
  if (present.length > 0) await askQmd(context, qmd, present, "memento", 1);
  const own = context.settings.qmd_collection;
  const findings = own ? checkUpdates(context, qmd, own) : [];
  for (const name of wanted.filter((each) => !present.includes(each))) {
    const mend = "Add it with `qmd collection add`, or remove it from extra_qmd_collections.";
    findings.push({ level: "problem", detail: `QMD has no collection "${name}".`, mend });
  }
  return findings.length > 0 ? findings : ok(`${qmd} searches ${present.join(", ")}`);
};
