import { dirname, join } from "node:path";
import type { Origin } from "../coding-agents/adapter.js";
import type { Folders } from "../config/folders.js";
import { listFolder, readRecord, writeRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { safeSessionId } from "./session-marks.js";

const ROUTE_FORMAT = 1;
const SUFFIX = ".route.json";

/** A client is an agent whose environment says where a model call goes. */
export type Client = "claude" | "codex";

/**
 * A destination says where one client's calls go, and on whose account. An address can hold a password, so no value is
 * kept.
 */
export interface Destination {
  /** This is the value of `CLAUDE_CONFIG_DIR` or `CODEX_HOME`, which selects the login. */
  login?: string;
  /** The variables with these names choose a gateway or provider. */
  variables: string[];
  /** This is a fingerprint of the variables' values, or `UNKNOWN`. */
  provider: string;
  /** A few digits tell the session's key from another. The value is `UNKNOWN` for a key that hooks cannot see. */
  key?: string;
}

/** A route says where a session's model calls went. */
export type Route = Record<Client, Destination> & Origin;

export interface RouteMark {
  route: Route;
  /**
   * This identifies the transcript's folder, which sessions of one login and project share. It is absent if no hook saw
   * the route.
   */
  place?: string;
}

/** Route marks lie among the other marks of a session, so that `forget` removes them too. */
const marksFolder = (folders: Folders): string => join(folders.state, "sessions");
const markPath = (folders: Folders, id: string): string => join(marksFolder(folders), safeSessionId(id) + SUFFIX);

export const placeOf = (transcript: string): string => fingerprint(dirname(transcript));

export function markRoute(folders: Folders, id: string, mark: RouteMark): void {
  writeRecord(markPath(folders, id), ROUTE_FORMAT, mark);
}

export function readRouteMark(folders: Folders, id: string): RouteMark | undefined {
  const mark = readRecord<RouteMark>(markPath(folders, id), ROUTE_FORMAT);
  return mark?.route?.claude && mark.route.codex ? mark : undefined;
}

export function listRouteMarks(folders: Folders): RouteMark[] {
  return listFolder(marksFolder(folders))
    .filter((name) => name.endsWith(SUFFIX))
    .flatMap((name) => readRouteMark(folders, name.slice(0, -SUFFIX.length)) ?? []);
}
