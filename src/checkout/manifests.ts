import { posix } from "node:path";
import { isObject, parseJsonObject } from "../core/files.js";
import { entriesOf, matching, type Reader, requirementLines } from "./manifest-reader.js";
import { tomlDependencies, tomlLock, versionCatalogue } from "./toml-manifests.js";

export interface ManifestKind {
  ecosystem: string;
  file: RegExp;
  read: Reader;
  /** Lock files say which version is in use where the manifest leaves that open. */
  locks?: Record<string, Reader>;
  /** The ecosystem's tools treat 0.4 to 0.5 as a major step. */
  zeroMinorIsMajor?: boolean;
}

const versionOf = (value: unknown): string => String(isObject(value) ? value.version : value);

const jsonSections =
  (...sections: string[]): Reader =>
  (text) => {
    const json = parseJsonObject(text);
    return json && sections.flatMap((key) => entriesOf(json[key])).map(([name, value]) => [name, versionOf(value)]);
  };

const packageLock: Reader = (text) =>
  jsonSections("packages")(text)?.map(([path, version]) => [path.replace(/^node_modules\//, ""), version]);
const yarnLock = matching(/^"?(@?[^@\s"]+)@.*:\r?\n +version:? "?([\d.]+)/gm);
const pnpmLock = matching(/^ +'?([^\s':]+)'?:\r?\n +specifier:.*\r?\n +version: ([\d.]+)/gm);
const composerLock = matching(/"name": "(.+\/.+)",\s+"version": "(.+)"/g);

function quotedRequirements(text: string): ReturnType<Reader> {
  const lists = /(?:dependencies|requires?|^[\w-]+|["'])\s*[=:]\s*\[((?:"[^"\n]*"|'[^'\n]*'|#.*$|[^\]"'#])*)\]/gm;
  const items = [...text.matchAll(lists)].flatMap(([, list = ""]) => [...list.matchAll(/#.*|"([^"]*)"|'([^']*)'/g)]);
  return requirementLines(items.map(([, double, single]) => double ?? single ?? "").join("\n"));
}

/** From v2 on, the major version is part of a module's path. */
const goModules: Reader = (text) =>
  matching(/^[ \t]*(?:require[ \t]+)?([\w.~-]+\.[\w./~-]+)[ \t]+v(\d\S*)(?!.*=>)/gm)(text).map(([path, version]) => [
    path.replace(/[/.]v\d+$/, ""),
    version,
  ]);

const PYTHON = { ecosystem: "python", locks: { "uv.lock": tomlLock, "poetry.lock": tomlLock, "pdm.lock": tomlLock } };

const KINDS: ManifestKind[] = [
  {
    ecosystem: "npm",
    file: /(?:^|\/)package\.json$/,
    read: jsonSections("dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "engines"),
    locks: { "package-lock.json": packageLock, "yarn.lock": yarnLock, "pnpm-lock.yaml": pnpmLock },
    zeroMinorIsMajor: true,
  },
  { ...PYTHON, file: /(?:^|\/)pyproject\.toml$/, read: tomlDependencies },
  {
    ...PYTHON,
    file: /(?:^|\/)(?:[\w-]*requirements[\w.-]*|requirements\/[\w.-]+)\.(?:txt|in)$/,
    read: requirementLines,
  },
  { ...PYTHON, file: /(?:^|\/)setup\.py$/, read: quotedRequirements },
  {
    ecosystem: "python",
    file: /(?:^|\/)Pipfile$/,
    read: tomlDependencies,
    locks: { "Pipfile.lock": jsonSections("default", "develop") },
  },
  {
    ecosystem: "cargo",
    file: /(?:^|\/)Cargo\.toml$/,
    read: tomlDependencies,
    locks: { "Cargo.lock": tomlLock },
    zeroMinorIsMajor: true,
  },
  { ecosystem: "go", file: /(?:^|\/)go\.mod$/, read: goModules },
  {
    ecosystem: "ruby",
    file: /(?:^|\/)Gemfile$|\.gemspec$/,
    read: matching(/^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w.-]+)["']((?:, *["'][^"'\n]*["'])*)/gm),
    locks: { "Gemfile.lock": matching(/^ {4}([\w.-]+) \((\d[^)]*)\)/gm) },
  },
  {
    ecosystem: "composer",
    file: /(?:^|\/)composer\.json$/,
    read: jsonSections("require", "require-dev"),
    locks: { "composer.lock": composerLock },
    zeroMinorIsMajor: true,
  },
  {
    ecosystem: "jvm",
    file: /(?:^|\/)pom\.xml$/,
    read: matching(/<artifactId>([\w.-]+)<\/artifactId>(?:\s*<version>([^<]*))?/g),
  },
  { ecosystem: "jvm", file: /\.gradle(?:\.kts)?$/, read: matching(/["'][\w.-]+:([\w.-]+)(?::([^"'\n]*))?["']/g) },
  { ecosystem: "jvm", file: /\.versions\.toml$/, read: versionCatalogue },
  {
    ecosystem: "dotnet",
    file: /\.[cf]sproj$|(?:^|\/)Directory\.Packages\.props$/,
    read: matching(/<Package(?:Reference|Version) +Include="([^"]+)"(?: +Version="([^"]*)")?/g),
  },
];

export const manifestKindOf = (path: string): ManifestKind | undefined =>
  /(?:^|\/)(?:node_modules|vendor)\//.test(path) ? undefined : KINDS.find(({ file }) => file.test(path));

/** These lock files may lie beside the manifest. */
export const locksOf = (manifest: string): [path: string, read: Reader][] =>
  Object.entries(manifestKindOf(manifest)?.locks ?? {}).map(([name, read]) => [
    posix.join(posix.dirname(manifest), name),
    read,
  ]);
