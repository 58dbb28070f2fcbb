import { join } from "node:path";
import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { MementoError } from "../core/errors.js";
import { isObject, readText, realPath } from "../core/files.js";
import { parseYamlDocument, yamlValue } from "../core/yaml.js";

export interface Collection {
  name: string;
  /** This is the real path of the collection's folder. */
  root: string;
  /** This is the collection's entry in QMD's settings. `update` is a shell command that `qmd update` runs. */
  entry: Record<string, unknown>;
}

/** The paths of QMD's global settings and index follow QMD's own rules. */
export function qmdFiles({ env, folders }: Context): { configPath: string; dbPath: string } {
  const configFolder = env.QMD_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(folders.home, ".config"), "qmd");
  return {
    configPath: join(configFolder, "index.yml"),
    dbPath: env.INDEX_PATH || join(env.XDG_CACHE_HOME || join(folders.home, ".cache"), "qmd", "index.sqlite"),
  };
}

function readConfig(path: string): unknown {
  try {
    return yamlValue(parseYamlDocument(readText(path) ?? ""));
  } catch (error) {
    throw new MementoError("qmd", `QMD's settings in ${path} cannot be read`, "Mend that file.", error);
  }
}

/** The collections are read from QMD's settings, since its commands would take a process for each folder. */
export function readCollections(context: Context): Collection[] {
  const config = readConfig(qmdFiles(context).configPath);
  const entries = isObject(config) && isObject(config.collections) ? Object.entries(config.collections) : [];
  return entries.flatMap(([name, entry]) =>
    isObject(entry) && typeof entry.path === "string"
      ? [{ name, root: realPath(expandPath(entry.path, context.folders.home)), entry }]
      : [],
  );
}
