import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/* A set is a list of `{ vault, cases }`, and a case is `{ kind, prompt, relevant }`. */

export const readJsonLines = (path) => readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
export const ownData = (name) => readJsonLines(join(import.meta.dirname, "../data", name));

export function seededRandom(seed = 1) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function shuffled(items, random) {
  return items
    .map((item) => [random(), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);
}

export const markdownFiles = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(".md"))
    .sort();

export function writeNote(vault, path, text) {
  mkdirSync(dirname(join(vault, path)), { recursive: true });
  writeFileSync(join(vault, path), text);
}

/** The prompts of the recall set with odd ids are for tuning, and those with even ids are held out. */
export function recallCases(data) {
  const all = readJsonLines(join(data, "recall.jsonl"));
  const isOdd = ({ id }) => Number(id.slice(1)) % 2 === 1;
  return {
    all,
    tuning: all.filter(isOdd),
    heldOut: all.filter((each) => !isOdd(each)),
    added: ownData("til-prompts.jsonl"),
  };
}

/** Vaults of `size` TIL notes, each with the notes for a few of the cases, and twice as many silent prompts. */
export function smallerVaults(data, scratch, cases, size) {
  const random = seededRandom(size);
  const source = join(data, "notes-til");
  const files = markdownFiles(source);
  const silent = cases.filter(({ relevant }) => relevant.length === 0);
  const answerable = shuffled(cases, random).filter(({ relevant }) => relevant.length > 0);
  const each = Math.ceil(Math.min(size / 2, 34));
  return Array.from({ length: Math.ceil(answerable.length / each) }, (_, number) => {
    const chosen = answerable.slice(number * each, (number + 1) * each);
    const vault = join(scratch, `til-${size}-${cases.length}-${number}`);
    for (const path of [...chosen.map(({ relevant }) => relevant[0]), ...shuffled(files, random)].slice(0, size)) {
      mkdirSync(dirname(join(vault, path)), { recursive: true });
      copyFileSync(join(source, path), join(vault, path));
    }
    return { vault, cases: [...chosen, ...shuffled(silent, random).slice(0, 2 * each)] };
  });
}

/**
 * Vaults of `size` short notes such as Memento writes, with prompts that need them and prompts that share only a word.
 * With `copies`, each note is there many times over, as in a vault that is all about a few things.
 */
export function projectVaults(scratch, size, unrelated = [], copies = 1) {
  const random = seededRandom(size);
  const notes = ownData("project-notes.jsonl");
  return Array.from({ length: Math.ceil(notes.length / size) }, (_, number) => {
    const vault = join(scratch, `project-${size}-${copies}-${number}`);
    const cases = notes.slice(number * size, (number + 1) * size).flatMap((note) => {
      const name = note.title.toLowerCase().replace(/\W+/g, "-");
      const relevant = Array.from({ length: copies }, (_, copy) => `notes/${name}${copy ? `-${copy + 1}` : ""}.md`);
      for (const path of relevant)
        writeNote(vault, path, `---\ntitle: ${note.title}\ntags: [${note.tags}]\n---\n\n${note.body}\n`);
      const wanted = note.relevant.map((prompt) => ({ kind: "project", prompt, relevant }));
      return [...wanted, { kind: "silent", prompt: note.unrelated, relevant: [] }];
    });
    return { vault, cases: [...cases, ...shuffled(unrelated, random).slice(0, 3 * size)] };
  });
}

/** A vault for each conversation, with a note for each session, and its questions of categories 1 to 4. */
export function locomoVaults(data, scratch) {
  return JSON.parse(readFileSync(join(data, "locomo.json"), "utf8")).map(({ sample_id: id, conversation, qa }) => {
    const vault = join(scratch, id);
    for (const [name, turns] of Object.entries(conversation)) {
      if (!/^session_\d+$/.test(name)) continue;
      writeNote(vault, `${name}.md`, turns.map(({ speaker, text }) => `${speaker}: ${text}\n`).join(""));
    }
    const cases = qa
      .filter(({ category }) => category <= 4)
      .map(({ question, evidence = [] }) => {
        const sessions = [...evidence.join(" ").matchAll(/D:?(\d+):/g)].map(([, number]) => `session_${number}.md`);
        return { prompt: question, relevant: [...new Set(sessions)] };
      });
    return {
      vault,
      isTuning: ["conv-26", "conv-41"].includes(id),
      cases: cases.filter(({ relevant }) => relevant.length > 0),
    };
  });
}
