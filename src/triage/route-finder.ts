import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { originOf } from "../coding-agents/adapters.js";
import { readCalls } from "../coding-agents/claude/model-calls.js";
import { transcriptFile } from "../coding-agents/transcript/file.js";
import type { Context } from "../config/context.js";
import { readInstallRecord } from "../config/install-record.js";
import { realPath } from "../core/files.js";
import { bareEnvironment, isOwnLogin, loginIn } from "../llm/follow-route.js";
import { isDirect, routeOf, UNKNOWN } from "../llm/route.js";
import type { Destination, Route } from "../queue/route-marks.js";
import { listRouteMarks, placeOf, type RouteMark, readRouteMark } from "../queue/route-marks.js";
import { sessionIdOf } from "./history.js";

const LOGIN_FILES = [".claude.json", ".credentials.json", "settings.json"];

/** Claude Code keeps a transcript in `<config folder>/projects/<project>/`. */
function configFolderOf(context: Context, transcript: string): string | undefined {
  const projects = dirname(dirname(transcript));
  const folder = dirname(projects);
  if (basename(projects) !== "projects" || realPath(folder) === realPath(context.folders.home)) return undefined;
  const isLogin =
    basename(dirname(transcript)).startsWith("-") || LOGIN_FILES.some((name) => existsSync(join(folder, name)));
  return isLogin ? folder : undefined;
}

/** The finder says where the calls of a session went, for a job that its own hook did not queue. */
export class RouteFinder {
  private knownMarks?: RouteMark[];

  constructor(private readonly context: Context) {}

  /** `isAsked` says that a person named the session, so that their shell stands for its environment. */
  find(transcript: string, isAsked: boolean): Route {
    const { context } = this;
    const file = transcriptFile(transcript);
    const mark = readRouteMark(context.folders, file ? sessionIdOf(file) : basename(transcript, ".jsonl"));
    const origin = originOf(transcript);
    if (mark?.place) return { ...mark.route, ...origin };

    // Another agent's session, or a transcript from elsewhere, has no login of Claude Code's here.
    if (origin.agent || (isAsked && !configFolderOf(context, transcript)))
      return { ...routeOf(context.env), ...origin };
    const calls = readCalls(transcript);
    const shell = routeOf(context.env, calls.folder);
    const login = this.loginOf(transcript);
    const isOwn = isOwnLogin(context, "claude", login);
    const unknown = { ...shell, claude: { variables: [], provider: UNKNOWN } };
    // Claude Code runs commands from a login's settings, so a folder that only looks like one is not used.
    if (!isOwn && login && !this.isKnown(login)) return unknown;

    const fits = (one: Destination): boolean => calls.wereDirect === undefined || calls.wereDirect === isDirect(one);
    const here = (isOwn ? [shell.claude] : []).filter(fits);
    const bare = [routeOf(bareEnvironment(context, "claude", login), calls.folder).claude].filter(fits);
    const neighbours = this.marks()
      .flatMap(({ place, route }) => (place === placeOf(transcript) ? route.claude : []))
      .filter(fits);
    // A worker has the environment of some other session, which can cast doubt but proves nothing.
    const [first, ...others] = isAsked
      ? neighbours.length > 0
        ? neighbours
        : [...here, ...bare].slice(0, 1)
      : [...neighbours, ...bare];
    const agrees = ({ provider }: Destination): boolean => provider === first?.provider;
    if (!first || !others.every(agrees) || (!isAsked && !here.every(agrees))) return unknown;
    return { ...shell, claude: here.find(agrees) ?? first };
  }

  /** The result is the value of `CLAUDE_CONFIG_DIR` for the login whose folder holds the transcript. */
  loginOf(transcript: string): string | undefined {
    const { context } = this;
    const folder = configFolderOf(context, transcript);
    if (!folder || isOwnLogin(context, "claude", folder)) return context.env.CLAUDE_CONFIG_DIR || undefined;
    return loginIn(context.folders, folder);
  }

  private marks(): RouteMark[] {
    this.knownMarks ??= listRouteMarks(this.context.folders);
    return this.knownMarks;
  }

  private isKnown(folder: string): boolean {
    const installed = readInstallRecord(this.context.folders)?.claudeFolders ?? [];
    const seen = this.marks().flatMap(({ route }) => route.claude.login ?? []);
    return [...new Set([...installed, ...seen])].some((known) => realPath(known) === realPath(folder));
  }
}
