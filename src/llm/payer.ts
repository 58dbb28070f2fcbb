import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { findApiAccess } from "./api-access.js";
import { type Backend, chooseBackend, INSTALL_HINTS, withBackend } from "./backend.js";
import { LOG_IN_TO_CODEX, resolveCodexLogin } from "./codex-login.js";
import { destinationOf } from "./route.js";
import { agentsWithOwnBackend, describeBackends, forAgent } from "./vendors.js";

export interface Payer {
  backend: Backend;
  payer: string;
  /** This says what to do if no call could be made. */
  mend?: string;
}

function unlessRefused(backend: Backend, describe: () => Omit<Payer, "backend">): Payer {
  try {
    return { backend, ...describe() };
  } catch (error) {
    if (!(error instanceof MementoError)) throw error;
    return { backend, payer: `nobody: ${error.message}`, mend: error.hint };
  }
}

/**
 * The result says who would be billed for a model call from here, and whether one could be made at all. No call is
 * made.
 */
export async function describePayer(context: Context): Promise<Payer> {
  const backend = chooseBackend(context);
  if (backend.name === "offline") return { backend, payer: "nobody: no model is called" };
  if (backend.name === "anthropic-api") return unlessRefused(backend, () => ({ payer: findApiAccess(context).payer }));
  if (!backend.path) return { backend, payer: `nobody: ${backend.name} is missing`, mend: INSTALL_HINTS[backend.name] };
  if (backend.name === "codex")
    return unlessRefused(backend, () => {
      const { payer, loggedIn } = resolveCodexLogin(context);
      return { payer, mend: loggedIn ? undefined : `${LOG_IN_TO_CODEX}.` };
    });
  const { resolveLogin } = await import("./claude-login.js");
  const { payer, mend } = await resolveLogin(context, backend.path, { alwaysAsk: true });
  const routing = destinationOf(context.env, "claude").variables;
  return { backend, payer: routing.length > 0 ? `${payer}, through ${routing.join(", ")}` : payer, mend };
}

/** This is `describePayer` for a report, which must also name who pays for the sessions of other agents. */
export async function describeAllPayers(context: Context): Promise<Payer> {
  const { backend, payer, mend } = await describePayer(context);
  const others: string[] = [];
  for (const { name, title } of agentsWithOwnBackend(context))
    others.push(`${(await describePayer(forAgent(context, name))).payer}, for sessions of ${title}`);
  const payers = backend.name === "offline" && others.length > 0 ? others : [payer, ...others];
  return { backend: { ...backend, why: describeBackends(context) }, payer: payers.join("; "), mend };
}

/** The result is undefined unless inception has another back end than capture. */
export async function describeInceptionPayer(context: Context): Promise<Payer | undefined> {
  const own = withBackend(context, context.settings.inception_backend);
  if (chooseBackend(own).name === chooseBackend(context).name) return undefined;
  const { backend, ...rest } = await describePayer(own);
  return { ...rest, backend: { ...backend, why: backend.why.replace("llm_backend", "inception_backend") } };
}
