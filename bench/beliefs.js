import { readFileSync } from "node:fs";
import { join } from "node:path";

/** What the check of a draft makes of it by its words, when the model has not named the earlier note. */
export default async function beliefs({ load, table }) {
  const { contradicts, isNearDuplicate } = await load("src/agents/duplicates.ts");
  const lines = readFileSync(join(import.meta.dirname, "data/belief-pairs.jsonl"), "utf8").trim();
  const pairs = lines.split("\n").map((line) => JSON.parse(line));
  const verdictOf = ({ earlier, later }) =>
    isNearDuplicate(later, earlier) ? "confirmed" : contradicts(later, earlier) ? "flagged" : "both stay";
  const rows = ["repeats", "changes", "joins"].map((relation) => {
    const row = { "the later note": relation, pairs: 0, confirmed: 0, flagged: 0, "both stay": 0 };
    for (const pair of pairs.filter((one) => one.relation === relation)) {
      row.pairs++;
      row[verdictOf(pair)]++;
    }
    return row;
  });
  table("Beliefs: by words alone", rows);
}
