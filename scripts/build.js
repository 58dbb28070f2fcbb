import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";

process.chdir(join(import.meta.dirname, ".."));
const { version } = JSON.parse(readFileSync("package.json", "utf8"));

const shared = {
  absWorkingDir: process.cwd(),
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  alias: { "js-yaml": "./scripts/no-js-yaml.cjs" },
  external: ["@photostructure/sqlite", "pg-native"],
  logLevel: "warning",
  define: { MEMENTO_VERSION: JSON.stringify(version), SECRETLINT_RULES_FILE: '"./secretlint-rules.cjs"' },
};

/** Hooks and quick commands load these only when they need them, so each is a bundle of its own, named after its file. */
const ON_DEMAND = [
  "src/config/read-settings.ts",
  "src/hooks/other-agent.ts",
  "src/notes/edit.ts",
  "src/notes/excluded-work.ts",
  "src/recall/semantic-finder.ts",
  "src/recall/postgres-finder.ts",
  "src/recall/timeline/past-work.ts",
  "src/search/index-writer.ts",
  "src/postgres/read-note.ts",
  "src/qmd/qmd-results.ts",
];

const loadOnDemand = {
  name: "load-on-demand",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      const source = relative(".", join(resolveDir, path)).replace(/\.js$/, ".ts");
      const isOnDemand = kind === "dynamic-import" && ON_DEMAND.includes(source);
      return isOnDemand ? { path: `./${basename(path, ".js")}.cjs`, external: true } : undefined;
    });
  },
};

/** CommonJS starts faster than ESM, and a hook's time is mostly start-up. */
const commonJs = { format: "cjs", outdir: "dist", outExtension: { ".js": ".cjs" } };

const lazyCommonJs = {
  ...commonJs,
  supported: { "dynamic-import": false },
  define: { ...shared.define, "import.meta.filename": "__filename" },
};

const QUICK_COMMANDS = ["ls", "search", "cat"];

function buildDispatcher() {
  const define = { QUICK_COMMANDS: JSON.stringify(QUICK_COMMANDS) };
  return build({ ...shared, ...commonJs, define, entryPoints: { memento: "src/cli/dispatch.ts" } });
}

/** Leaves out the other commands, and the `child_process` that commander needs only for commands in other programs. */
const quickCommandsOnly = {
  name: "quick-commands-only",
  setup(bundler) {
    bundler.onResolve({ filter: /\/commands\/[a-z-]+\.js$|^node:child_process$/ }, ({ path, importer }) => {
      const isNeeded = path.startsWith("node:")
        ? !importer.includes("/commander/")
        : QUICK_COMMANDS.includes(basename(path, ".js"));
      return isNeeded ? undefined : { path, namespace: "left-out" };
    });
    bundler.onLoad({ filter: /./, namespace: "left-out" }, () => ({ contents: "" }));
  },
};

/** This bundle is a fraction of the one that holds every command. */
function buildQuickCommands() {
  const plugins = [loadOnDemand, quickCommandsOnly];
  return build({ ...shared, ...lazyCommonJs, entryPoints: { quick: "src/cli/main.ts" }, plugins });
}

function buildHooks() {
  const hooks = readdirSync("src/hooks/events").map((file) => [
    `hook-${file.replace(/\.ts$/, "")}`,
    `src/hooks/events/${file}`,
  ]);
  return build({
    ...shared,
    ...lazyCommonJs,
    entryPoints: {
      ...Object.fromEntries(hooks),
      ...Object.fromEntries(ON_DEMAND.map((source) => [basename(source, ".ts"), source])),
      "secretlint-rules": "@secretlint/secretlint-rule-preset-recommend",
    },
    plugins: [loadOnDemand],
  });
}

const esModules = {
  format: "esm",
  outdir: "dist",
  outExtension: { ".js": ".mjs" },
  banner: { js: 'import{createRequire as _cr}from"node:module";const require=_cr(import.meta.url);' },
};

/** These packages are large and seldom used, so each is a bundle of its own. */
const LARGE_PACKAGES = { undici: "undici", "anthropic-sdk": "@anthropic-ai/sdk" };

const loadLargePackagesApart = {
  name: "load-large-packages-apart",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ kind, path }) => {
      const name = Object.keys(LARGE_PACKAGES).find((bundle) => LARGE_PACKAGES[bundle] === path);
      return name && kind !== "entry-point" ? { path: `./${name}.cjs`, external: true } : undefined;
    });
  },
};

/** Each program is one file, which loads faster than many. A module in it still runs only once it is imported. */
function buildPrograms() {
  const entryPoints = { cli: "src/cli/main.ts", "worker-main": "src/worker/main.ts", ...LARGE_PACKAGES };
  return build({ ...shared, ...lazyCommonJs, entryPoints, plugins: [loadLargePackagesApart] });
}

function buildChildProcesses() {
  const entryPoints = { worker: "src/cli/start-worker.ts", "warm-models": "src/mcp/warm/child.ts" };
  return build({ ...shared, ...esModules, entryPoints, splitting: true });
}

function buildLibrary() {
  return build({ ...shared, ...esModules, entryPoints: { index: "src/index.ts" }, keepNames: true });
}

/** Only these files are public, and their types refer to nothing else. */
function writeDeclarations() {
  const files = ["src/index.ts", "src/library/types.ts", "src/core/errors.ts"];
  const flags = "--ignoreConfig --declaration --emitDeclarationOnly --noCheck --noResolve --module nodenext";
  const args = ["node_modules/typescript/bin/tsc", ...files, ...flags.split(" "), "--outDir", "dist/types"];
  execFileSync(process.execPath, args, { stdio: ["ignore", 2, 2] });
}

/**
 * Compiling is a fifth of a hook's own time, and a third of a command's. A hook runs most of its bundle, so all of that
 * is compiled. A program runs little of its own, so only its outline is. The wrapper and the name must be those in
 * src/cli/bytecode.ts.
 */
function writeBytecode() {
  const hooks = readdirSync("dist").filter((file) => file.startsWith("hook-"));
  for (const name of [...hooks, "quick.cjs", "cli.cjs", "worker-main.cjs"]) {
    if (hooks.includes(name)) setFlagsFromString("--no-lazy");
    // The worker starts with WORKER_NODE_FLAGS. It comes last here, since the flag stays in force.
    if (name === "worker-main.cjs") setFlagsFromString("--max-semi-space-size=4");
    const script = new Script(`(function(require,__filename){${readFileSync(`dist/${name}`, "utf8")}\n})`);
    // The bytecode is accepted only under the flags in force when it is saved.
    setFlagsFromString("--lazy");
    writeFileSync(
      `dist/${name}.${process.version}-${process.platform}-${process.arch}.bytecode`,
      script.createCachedData(),
    );
  }
}

function packageFolders(inputs) {
  const folders = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  return [...new Set(folders)].sort();
}

/** A test reads this, since a wrong import pulls a package into a hook without any error. */
function writeBundleContents(results) {
  const outputs = results.flatMap(({ metafile }) => Object.entries(metafile.outputs));
  const packages = outputs.map(([file, { inputs }]) => [basename(file), packageFolders(inputs)]);
  mkdirSync(".cache", { recursive: true });
  writeFileSync(".cache/bundles.json", JSON.stringify(Object.fromEntries(packages)));
}

function writeLicences(results) {
  const inputs = Object.assign({}, ...results.map(({ metafile }) => metafile.inputs));
  const notices = packageFolders(inputs).map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name}\n\n${file ? readFileSync(join(folder, file), "utf8") : license}`;
  });
  writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join(`\n\n${"-".repeat(72)}\n\n`));
}

if (existsSync("dist")) rmSync("dist", { recursive: true });
const builds = [buildDispatcher, buildHooks, buildQuickCommands, buildPrograms, buildChildProcesses, buildLibrary];
const results = await Promise.all(builds.map((start) => start()));
writeLicences(results);
writeBundleContents(results);
writeDeclarations();
writeBytecode();
chmodSync("dist/memento.cjs", 0o755);
