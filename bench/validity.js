import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CHANGES } from "./support/code-history.js";
import { CLAIM_CHANGES } from "./support/code-history-claims.js";
import { EVERYDAY_CHANGES } from "./support/code-history-everyday.js";
import { HELD_OUT_CHANGES } from "./support/code-history-held-out.js";
import { LATER_CHANGES } from "./support/code-history-later.js";
import { growLarge, LARGE } from "./support/large-history.js";
import { againstBareNode, timeProcess } from "./support/measure.js";
import { MEMENTO, replay } from "./support/replay-history.js";

async function inScratchHome(work) {
  const HOME = mkdtempSync(join(tmpdir(), "memento-bench-"));
  try {
    return await work({ root: join(HOME, "shop"), env: { HOME, PATH: process.env.PATH } });
  } finally {
    rmSync(HOME, { recursive: true, force: true });
  }
}

function share(results, breaks) {
  const all = results.filter((result) => result.breaks === breaks);
  const flagged = all.filter(({ reasons }) => reasons.length > 0).length;
  return `${flagged}/${all.length} (${((100 * flagged) / all.length).toFixed(1)}%)`;
}

async function speed({ root, env }, load) {
  const watched = growLarge({ root, env });
  const { loadContext } = await load("src/config/context.ts");
  const { notesByProject } = await load("src/verify/projects.ts");
  const { verifyProject } = await load("src/verify/verify-project.ts");
  const context = await loadContext(env);
  const task = async () => {
    const start = performance.now();
    const paths = (await notesByProject(context)).get("shop");
    await verifyProject(context, { name: "shop", root }, paths, { ifChanged: true });
    return performance.now() - start;
  };
  const afterEdit = () => {
    appendFileSync(join(root, watched), "\n");
    return task();
  };
  const command = () => timeProcess(process.execPath, [MEMENTO, "verify"], { cwd: root, env });
  return [
    { what: "memento verify", ...(await againstBareNode(command, 3)) },
    { what: "the worker's check, after an edit", ...(await againstBareNode(afterEdit, 3)) },
    { what: "the worker's check, nothing changed", ...(await againstBareNode(task, 11)) },
  ];
}

export default async function validity({ load, table }) {
  const [rows, wrong] = [[], []];
  for (const [history, changes] of Object.entries({
    first: CHANGES,
    later: LATER_CHANGES,
    everyday: EVERYDAY_CHANGES,
    "held out": HELD_OUT_CHANGES,
    claims: CLAIM_CHANGES,
  })) {
    for (const byHand of [false, true]) {
      await inScratchHome(async (place) => {
        const results = replay(changes, { ...place, byHand });
        const notes = byHand ? "only files" : "rests-on";
        rows.push({
          history,
          notes,
          "breaking flagged": share(results, true),
          "harmless flagged": share(results, false),
        });
        for (const { name, breaks, reasons } of results)
          if (breaks !== reasons.length > 0)
            wrong.push({ history, notes, change: name, verdict: reasons[0] ?? "missed" });
      });
    }
  }
  table("Validity: scripted histories", rows);
  table("Validity: every wrong verdict", wrong);
  const { files, commits, notes, broken } = LARGE;
  const size = `${files} files, ${commits} commits and ${notes} notes, ${broken} of them doubtful`;
  table(`Validity: time for ${size}`, await inScratchHome((place) => speed(place, load)));
}
