import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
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
  external: ["@photostructure/sqlite", "pg-native"],
  logLevel: "warning",
  define: { MEMENTO_VERSION: JSON.stringify(version), SECRETLINT_RULES_FILE: '"./secretlint-rules.cjs"' },
};

/** The parsers stay out of every hook and quick command, in files that load only after the settings or a note changed. */
const lazyParsers = {
  name: "lazy-parsers",
  setup(bundler) {
    bundler.onResolve(
      { filter: /\/(?:read-settings|index-writer|by-meaning|by-server|read-note|qmd-results)\.js$/ },
      ({ kind, path }) =>
        kind === "dynamic-import" ? { path: `./${basename(path, ".js")}.cjs`, external: true } : undefined,
    );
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

/** One file, where the split build would load over thirty. */
function buildQuickCommands() {
  const plugins = [lazyParsers, quickCommandsOnly];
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
      "read-settings": "src/config/read-settings.ts",
      "by-meaning": "src/recall/by-meaning.ts",
      "by-server": "src/recall/by-server.ts",
      "read-note": "src/search/postgres/read-note.ts",
      "index-writer": "src/search/index-writer.ts",
      "qmd-results": "src/search/qmd/qmd-results.ts",
      "secretlint-rules": "@secretlint/secretlint-rule-preset-recommend",
    },
    plugins: [lazyParsers],
  });
}

const esModules = {
  format: "esm",
  outdir: "dist",
  outExtension: { ".js": ".mjs" },
  banner: { js: 'import{createRequire as _cr}from"node:module";const require=_cr(import.meta.url);' },
};

/** Split at each dynamic import, so that a command loads only what it uses. */
function buildPrograms() {
  const entryPoints = { cli: "src/cli/main.ts", worker: "src/worker/main.ts", "warm-models": "src/mcp/warm/child.ts" };
  return build({ ...shared, ...esModules, entryPoints, splitting: true });
}

/** Built apart, since every file that it shared with the commands would be one more for them to load. */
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

/** Compiling is a fifth of a hook's own time. The wrapper and the name must be those in src/cli/dispatch.ts. */
function writeBytecode() {
  for (const name of readdirSync("dist").filter((file) => file.startsWith("hook-"))) {
    setFlagsFromString("--no-lazy");
    const script = new Script(`(function(require,__filename){${readFileSync(`dist/${name}`, "utf8")}\n})`);
    // The bytecode is accepted only under the flags in force when it is saved.
    setFlagsFromString("--lazy");
    writeFileSync(
      `dist/${name}.${process.version}-${process.platform}-${process.arch}.bytecode`,
      script.createCachedData(),
    );
  }
}

function writeLicences(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = new Set(inputs.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]).filter(Boolean));
  const notices = [...packages].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name}\n\n${file ? readFileSync(join(folder, file), "utf8") : license}`;
  });
  writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join(`\n\n${"-".repeat(72)}\n\n`));
}

if (existsSync("dist")) rmSync("dist", { recursive: true });
writeLicences(
  await Promise.all([buildDispatcher(), buildHooks(), buildQuickCommands(), buildPrograms(), buildLibrary()]),
);
writeDeclarations();
writeBytecode();
chmodSync("dist/memento.cjs", 0o755);
