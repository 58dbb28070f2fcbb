import { join } from "node:path";
import { load } from "./load.js";
import { markdownFiles, seededRandom } from "./recall-sets.js";

const NOISE = 0.03;

/** Real vectors for the TIL notes. The filler gets perturbed copies of them, which are as slow to search. */
export async function fillerEmbedder(data, embedder) {
  const { passagesOf } = await load("src/semantic/passages.ts");
  const { readNote } = await load("src/vault/note.ts");
  const source = join(data, "notes-til");
  const texts = markdownFiles(source).flatMap((path) => passagesOf(readNote(source, path)));
  const vectors = await embedder.embed(texts);
  const real = new Map(texts.map((text, at) => [text, vectors[at]]));
  const random = seededRandom();
  const perturbed = () =>
    vectors[Math.floor(random() * vectors.length)].map((value) => value + NOISE * (random() - 0.5));
  return { embed: async (wanted) => wanted.map((text) => real.get(text) ?? perturbed()) };
}
