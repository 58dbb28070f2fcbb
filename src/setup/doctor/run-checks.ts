import { OTHER_AGENTS } from "../../coding-agents/adapters.js";
import type { Context } from "../../config/context.js";
import { MementoError, RUN_DOCTOR } from "../../core/errors.js";
import { problemText } from "../../core/problem-text.js";
import { checkAgent } from "./agent-checks.js";
import { checkBackend, checkQueue } from "./capture-checks.js";
import { checkExposure } from "./exposure-check.js";
import type { Check, Finding } from "./finding.js";
import { checkForgetting } from "./forget-check.js";
import { checkInception } from "./inception-check.js";
import { checkHooks, checkNode, checkProgram, checkServer, checkSettings, checkSkills } from "./installation-checks.js";
import { checkPostgres } from "./postgres-check.js";
import { checkQmd } from "./qmd-check.js";
import { checkSemantic } from "./semantic-check.js";
import { checkSessions } from "./session-checks.js";
import { checkSnapshot } from "./snapshot-check.js";
import { checkSync } from "./sync-check.js";
import { checkGit, checkIndex, checkNotes, checkVault } from "./vault-checks.js";

/** The checks are in the order in which a session passes through them. */
const CHECKS: Record<string, Check> = {
  node: checkNode,
  program: checkProgram,
  hooks: checkHooks,
  mcp: checkServer,
  skills: checkSkills,
  ...Object.fromEntries(OTHER_AGENTS.map((adapter) => [adapter.name, checkAgent(adapter)])),
  settings: checkSettings,
  sessions: checkSessions,
  queue: checkQueue,
  backend: checkBackend,
  vault: checkVault,
  git: checkGit,
  sync: checkSync,
  exposure: checkExposure,
  index: checkIndex,
  semantic: checkSemantic,
  qmd: checkQmd,
  postgres: checkPostgres,
  inception: checkInception,
  notes: checkNotes,
  snapshot: checkSnapshot,
  forget: checkForgetting,
};

export type Diagnosis = Finding & { name: string; fixed?: boolean };

async function run(check: Check, context: Context): Promise<Finding[]> {
  try {
    return await check(context);
  } catch (error) {
    return [
      error instanceof MementoError
        ? { level: "problem", detail: error.message, mend: error.hint }
        : { level: "problem", detail: problemText(error) },
    ];
  }
}

/** With `fix`, a check that could be mended is run again, so the report is of the result. */
export async function runChecks(context: Context, fix: boolean): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  for (const [name, check] of Object.entries(CHECKS)) {
    const found = await run(check, context);
    const fixable = fix ? found.filter((finding) => finding.fix) : [];
    const mendThenCheck: Check = async () => {
      for (const finding of fixable) await finding.fix?.();
      return check(context);
    };
    const findings = fixable.length > 0 ? await run(mendThenCheck, context) : found;
    diagnoses.push(
      ...findings.map((finding) => ({
        ...finding,
        // An error that has no advice of its own points here.
        detail: finding.detail.replace(` ${RUN_DOCTOR}`, ""),
        mend: finding.mend === RUN_DOCTOR ? undefined : finding.mend,
        name,
        fixed: (fixable.length > 0 && finding.level === "ok") || undefined,
      })),
    );
  }
  return diagnoses;
}
