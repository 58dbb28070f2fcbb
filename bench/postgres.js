import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RealPostgres } from "../test/support/real-postgres.js";
import { lendDownloads } from "../test/support/semantic.js";
import { fillerEmbedder } from "./support/filler-embedder.js";
import { load } from "./support/load.js";
import { median } from "./support/measure.js";
import { hits, isSilent, silences } from "./support/recall-answers.js";
import { markdownFiles, recallCases, writeNote } from "./support/recall-sets.js";
import { rememberedModels } from "./support/remembered-models.js";
import { growVault } from "./support/scaled-vault.js";
import { withEmbeddedVault } from "./support/semantic-index.js";

const SIZES = [10_000, 100_000];
const NO_PROJECT = { name: "", project: "", root: "/", isProject: false };

const { loadContext } = await load("src/config/context.ts");
const { openForReading } = await load("src/search/index-file.ts");
const { openFinder } = await load("src/recall/finder.ts");
const { searchServerQuery } = await load("src/recall/postgres-finder.ts");
const { queryServer } = await load("src/postgres/query-server.ts");
const { publish } = await load("src/postgres/publish.ts");

/** Grows the vault under `home` until it has `size` passages, and embeds it. */
async function fillHome(home, size, data, models) {
  const vault = join(home, "memento");
  mkdirSync(vault, { recursive: true });
  lendDownloads(home);
  const count = "SELECT total(length(scales)) / 4 AS passages FROM notes";
  for (let [notes, passages] = [markdownFiles(join(data, "notes-til")).length, 0]; passages < size; ) {
    if (passages > 0) notes = Math.ceil((1.002 * notes * size) / passages);
    growVault(vault, notes, data);
    ({ passages } = await withEmbeddedVault(home, vault, models, ({ table }) => table.store.get(count)));
    if (passages >= size) return { notes, passages };
  }
}

/** Uploads the vault, and opens the product's finder on each back end. Any fall back to the local index is an error. */
async function openBackends(home, url) {
  const settings = "semantic_search: true\nreranker_enabled: false\npostgres_timeout_seconds: 120\n";
  writeNote(
    home,
    ".config/memento-vault/memento.yml",
    `${settings}search_backend: postgres\npostgres_share: ~/memento\n`,
  );
  const context = await loadContext({ HOME: home, PATH: process.env.PATH, MEMENTO_POSTGRES_URL: url });
  const began = performance.now();
  await publish(context, { until: Infinity, waits: true });
  const uploadSeconds = Math.round((performance.now() - began) / 1000);
  const indexedVaults = [{ vault: context.vault, isExtra: false, database: openForReading(context) }];
  const warnings = [];
  const open = (backend, lexical) =>
    openFinder(
      { ...context, settings: { ...context.settings, search_backend: backend } },
      indexedVaults,
      { lexical },
      {
        note: (line) => warnings.push(line),
      },
    );
  const finders = {
    SQLite: { hybrid: await open("local"), words: await open("local", true) },
    PostgreSQL: { hybrid: await open("postgres"), words: await open("postgres", true) },
  };
  return { context, indexedVaults, finders, warnings, uploadSeconds };
}

async function timed(work) {
  const began = performance.now();
  const result = await work();
  return { result, ms: performance.now() - began };
}

/** Each case goes to every size and back end in turn, so that all meet the same load. */
async function compare(sites, data, { embedder }) {
  const sources = markdownFiles(join(data, "notes-til"));
  // A note counts as the source note that it begins with.
  const asSources = (notes) => notes.map(({ path }) => ({ path: sources[/\d+/.exec(path)?.[0] % sources.length] }));
  const runs = sites.flatMap((site) =>
    Object.entries(site.finders).map(([backend, finders]) => ({
      site,
      backend,
      finders,
      hybrid: [],
      words: [],
      recall: [],
      server: [],
    })),
  );
  for (const each of recallCases(data).all) {
    const [vector] = await embedder.embed([each.prompt]);
    for (const { site, backend, finders, ...answers } of runs) {
      const options = { settings: site.context.settings, now: Date.now(), limit: 10 };
      const request = { prompt: each.prompt, place: NO_PROJECT, seen: new Set(), now: options.now };
      const { result, ms } = await timed(() => finders.hybrid.recall(request));
      const injected = result.considered.filter(({ verdict }) => verdict === "injected").map(({ note }) => note);
      answers.recall.push({ ...each, ms, found: asSources(injected) });
      if (isSilent(each)) continue;
      for (const way of ["hybrid", "words"]) {
        const { result, ms } = await timed(() => finders[way].search(each.prompt, options));
        answers[way].push({ ...each, ms, found: asSources(result) });
      }
      if (backend === "PostgreSQL")
        answers.server.push(
          await timed(() =>
            queryServer(site.context, site.indexedVaults, { ...searchServerQuery(each.prompt, options), vector }),
          ),
        );
    }
  }
  const warnings = sites.flatMap((site) => site.warnings);
  if (warnings.length > 0) throw new Error(warnings.join("\n"));
  return runs;
}

function report(runs, table) {
  const label = ({ site, backend }) => ({ passages: site.passages, notes: site.notes, "back end": backend });
  table(
    "The two back ends. The filler carries perturbed copies of real vectors. Target: hybrid hit@4 within 0.03",
    runs.map((run) => ({
      ...label(run),
      "hybrid hit@4": hits(run.hybrid, 3),
      "words hit@4": hits(run.words, 3),
      "recall injected": hits(run.recall),
      "recall silent": silences(run.recall),
    })),
  );
  const timeOf = (run, way) => {
    if (run[way].length === 0) return "";
    const [own, smallest] = [run, runs.find(({ backend }) => backend === run.backend)].map((each) =>
      median(each[way].map(({ ms }) => ms)),
    );
    return `${own.toFixed(1)} (${(own / smallest).toFixed(2)})`;
  };
  table(
    "Median ms in a warm process, and in times the smaller vault's. Target: PostgreSQL's hybrid search under 3",
    runs.map((run) => ({
      ...label(run),
      "hybrid search": timeOf(run, "hybrid"),
      "of it, asking the server": timeOf(run, "server"),
      "search by words": timeOf(run, "words"),
      "hybrid recall": timeOf(run, "recall"),
      "first upload, s": run.backend === "PostgreSQL" ? run.site.uploadSeconds : "",
    })),
  );
}

export default async function postgres({ data, table }) {
  if (!data) return console.log("\nPostgreSQL: pass --data to compare the back ends.");
  const real = await rememberedModels();
  const models = { ...real, embedder: await fillerEmbedder(data, real.embedder) };
  const scratch = mkdtempSync(join(tmpdir(), "memento-bench-"));
  const server = await RealPostgres.create({ shared_buffers: "512MB" });
  try {
    const sites = [];
    for (const size of SIZES) {
      const home = join(scratch, String(size));
      const counts = await fillHome(home, size, data, models);
      sites.push({ ...counts, ...(await openBackends(home, (await server.teamDatabase()).urlOf("alice"))) });
    }
    report(await compare(sites, data, real), table);
  } finally {
    await server.remove();
    rmSync(scratch, { recursive: true, maxRetries: 5 });
  }
}
