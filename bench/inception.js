import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { neighbourRecall, pairAgreement } from "../test/support/clusters.js";
import { lendDownloads } from "../test/support/semantic.js";
import { load } from "./support/load.js";
import { againstBareNode, median, profileNode, timeProcess } from "./support/measure.js";
import { markdownFiles, seededRandom, writeNote } from "./support/recall-sets.js";
import { rememberedModels } from "./support/remembered-models.js";
import { growVault } from "./support/scaled-vault.js";
import { withEmbeddedVault } from "./support/semantic-index.js";

const MEMENTO = join(import.meta.dirname, "../dist/memento.cjs");
const NOISE = 0.03;
const [SMALL, LARGE] = [2000, 20_000];
const SAMPLED_POINTS = 400;

const { loadContext } = await load("src/config/context.ts");
const { withFreshIndex } = await load("src/search/fresh-index.ts");
const { clustersIn, spaceOf } = await load("src/inception/cluster/topics.ts");
const { approximateNeighbours } = await load("src/inception/cluster/neighbour-graph.ts");
const { LEAST_DEGREE } = await load("src/inception/cluster/reachability.ts");
const { passagesOf } = await load("src/semantic/passages.ts");
const { readNote } = await load("src/vault/note.ts");
const { eligibleNotes } = await load("src/inception/classify-clusters.ts");

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const inHome = (home) => ({ env: { HOME: home }, cwd: home });
const memento = (home, ...args) => timeProcess(process.execPath, [MEMENTO, ...args], inHome(home));
const dryRun = (home, vault) =>
  profileNode([MEMENTO, "inception", "--dry-run", "--json", "--dir", vault], inHome(home));

/** The share of clustered notes that lie in the commonest folder of their cluster. */
function purityOf(clusters) {
  const majorityOf = (paths) => {
    const folders = paths.map((path) => path.split("/")[0]);
    return Math.max(...folders.map((folder) => folders.filter((other) => other === folder).length));
  };
  return clusters.reduce((sum, paths) => sum + majorityOf(paths), 0) / clusters.flat().length;
}

/** Clusters of the same sizes, of the same notes, dealt at random. */
function dealtAtRandom(clusters) {
  const random = seededRandom();
  const deck = clusters.flat();
  return clusters.map((paths) => paths.map(() => deck.splice(Math.floor(random() * deck.length), 1)[0]));
}

/** All pairs of the large vault take 1.6 GB. */
async function agreementOf(home, vault, method) {
  const context = await loadContext({ HOME: home }, vault);
  const space = await withFreshIndex(context, (index) => spaceOf(context, index, eligibleNotes(context, index)));
  const [exact, approximate] = [true, false].map((isExact) =>
    clustersIn(space, method, context.settings.inception_min_cluster_size, isExact),
  );
  const step = Math.ceil(space.size / SAMPLED_POINTS);
  return {
    method,
    notes: space.size,
    "true neighbours found": percent(neighbourRecall(space, approximateNeighbours(space, LEAST_DEGREE), step)),
    "clusters, exact": exact.length,
    approximate: approximate.length,
    "pairs agreed": percent(pairAgreement(exact, approximate)),
  };
}

/**
 * Embedding is not what is measured, and takes long. A grown vault's passages are pieced together from the originals',
 * so each gets the real vectors of the passages that begin and end as it does, and a little noise.
 */
async function piecingEmbedder(til, embedder) {
  const texts = markdownFiles(til).flatMap((path) => passagesOf(readNote(til, path)));
  const vectors = await embedder.embed(texts);
  const keysOf = (text) => [text, `starts ${text.slice(0, 16)}`, `ends ${text.slice(-24)}`];
  const real = new Map(texts.flatMap((text, at) => keysOf(text).map((key) => [key, vectors[at]])));
  const random = seededRandom();
  const anyVector = () => vectors[Math.floor(random() * vectors.length)];
  function embedOne(text) {
    const [whole, start, end] = keysOf(text).map((key) => real.get(key));
    const [first, second] = [start ?? end ?? anyVector(), end ?? start ?? anyVector()];
    return whole ?? first.map((value, at) => (value + second[at]) / 2 + NOISE * (random() - 0.5));
  }
  return { embed: async (wanted) => wanted.map(embedOne) };
}

/** Gives `home` an index of `vault`, and with `models` its vectors and semantic search. */
async function prepare(home, vault, models) {
  writeNote(home, ".config/memento-vault/memento.yml", `semantic_search: ${Boolean(models)}\n`);
  if (models) await withEmbeddedVault(home, vault, models, () => {});
  else memento(home, "reindex", "--dir", vault);
}

async function qualityOf(home, til, method) {
  const { clusters, clustered, considered } = JSON.parse(dryRun(home, til).stdout);
  const paths = clusters.map(({ notes }) => notes);
  return {
    method,
    clusters: clusters.length,
    "notes clustered": percent(clustered / considered),
    purity: percent(purityOf(paths)),
    "by chance": percent(purityOf(dealtAtRandom(paths))),
    "the first 10": percent(purityOf(paths.slice(0, 10))),
  };
}

async function speedOf(home, vault, runs) {
  const profiles = [];
  const timing = await againstBareNode(() => profiles[profiles.push(dryRun(home, vault)) - 1].ms, runs);
  const { method, considered, clusters } = JSON.parse(profiles[0].stdout);
  const peak = median(profiles.map(({ megabytes }) => megabytes));
  return { method, notes: considered, clusters: clusters.length, ...timing, "peak MB": peak };
}

export default async function inception({ data, table }) {
  if (!data) return console.log("\nInception: pass --data for its figures.");
  const home = mkdtempSync(join(tmpdir(), "memento-bench-"));
  const til = join(data, "notes-til");
  const [quality, speed, agreement] = [[], [], []];
  try {
    const real = await rememberedModels();
    const pieced = { ...real, embedder: await piecingEmbedder(til, real.embedder) };
    lendDownloads(home);
    for (const count of [SMALL, LARGE]) growVault(join(home, `${count}`), count, data);
    const [small, large] = [join(home, `${SMALL}`), join(home, `${LARGE}`)];
    const unindexed = await againstBareNode(() => {
      rmSync(join(home, ".cache/memento/index"), { recursive: true, force: true });
      return dryRun(home, small).ms;
    }, 3);
    for (const [method, models] of Object.entries({ "tf-idf": undefined, embeddings: pieced })) {
      for (const vault of [til, small, large]) await prepare(home, vault, models);
      quality.push(await qualityOf(home, til, method));
      const [few, many] = [await speedOf(home, small, 7), await speedOf(home, large, 3)];
      speed.push(few, { ...many, [`times ${SMALL}`]: (many["median ms"] / few["median ms"]).toFixed(1) });
      for (const vault of [til, large]) agreement.push(await agreementOf(home, vault, method));
    }
    speed.push({ method: "tf-idf, indexing first", notes: SMALL, ...unindexed });
  } finally {
    rmSync(home, { recursive: true });
  }
  table("Clusters of notes-til, by its topic folders, which the clustering does not see", quality);
  table("inception --dry-run, as a whole process. Targets: a ratio of 60; then 25 times that time, and 500 MB", speed);
  table("The approximate neighbour graph against all pairs", agreement);
}
