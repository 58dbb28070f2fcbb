import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { parseNote } from "../../src/vault/note.js";
import { sharing } from "./machines.js";
import { scriptClaude } from "./scripted-claude.js";
import { Transcript } from "./transcript.js";

/** Titles are drawn from the last few, so that machines often give one name to different notes, or confirm one. */
const RECENT_TITLES = 3;
const FINDING = /^The root cause was .*/m;
const MARKERS = /^(?:<{7}|={7}|>{7})/m;

function randomFrom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** The model proposes what the conversation's last words spell out. */
function proposeNote({ prompt }) {
  const [, title, finding] = [...prompt.matchAll(/About (\w+ notes): (The root cause was [a-z ]+\.)/g)].at(-1);
  return { notes: [{ title, body: `${finding}\n\nStatus: open`, type: "bugfix", evidence: [finding] }] };
}

/** Takes random steps on three machines, and checks that they converge with all that was written and nothing that was forgotten. */
export async function runRandomSteps(count) {
  const random = randomFrom(Number(process.env.MEMENTO_TEST_SEED ?? 20_261));
  const pick = (items) => items[random(items.length)];
  const word = () => Array.from({ length: 4 }, () => pick([..."bdfgklmnprstvz"]) + pick([..."aeiou"])).join("");
  const phrase = () => Array.from({ length: 8 }, word).join(" ");
  const machines = await sharing(3);
  const folders = machines.map((machine, at) => {
    scriptClaude(machine, proposeNote);
    return machine.repository(`code-${at}/shop-${at}`, "git@example.com:acme/shop.git");
  });
  /** By its finding: each note, with the lines that were written in it. */
  const notes = new Map();
  const [sessions, facts, struck, forgotten] = [[], new Set(), new Set(), new Set()];
  const [titles, confirmations] = [[word()], []];
  const tally = { capture: 0, edit: 0, fact: 0, move: 0, forget: 0, sync: 0, conflicts: 0, renamed: 0 };

  const someNote = (machine) => {
    const known = machine.notes().filter(({ path }) => !path.includes(".conflict-"));
    const found = known.flatMap(({ path, text }) => {
      const finding = FINDING.exec(text)?.[0];
      return notes.has(finding) ? { path, text, finding } : [];
    });
    // Mostly the same few, so that edits meet.
    return found[random(random(2) ? Math.min(found.length, 3) : found.length)];
  };
  const steps = {
    async capture(machine, at) {
      if (random(3) > 0) titles.push(word());
      const finding = `The root cause was ${phrase()}.`;
      const session = new Transcript({ cwd: folders[at], time: Date.now() })
        .user(`Find out why ${phrase()} fails.`)
        .edit("a.js", "b.js", "c.js")
        .assistant(`About ${pick(titles.slice(-RECENT_TITLES))} notes: ${finding}`);
      const { notes: written, confirmed } = await machine.capture(session);
      expect([...written, ...confirmed]).toHaveLength(1);
      sessions.push(session.id);
      if (written.length > 0) notes.set(finding, new Set([finding]));
      else confirmations.push([FINDING.exec(machine.read(confirmed[0]))[0], session.id]);
    },
    edit(machine) {
      const note = someNote(machine);
      if (!note) return;
      const [line, lines] = [phrase(), notes.get(note.finding)];
      const [status, replaced] = /^Status: (.*)/m.exec(note.text);
      if (random(2)) {
        machine.edit(note.path, status, `Status: ${line}`);
        lines.delete(replaced);
      } else machine.edit(note.path, "\n## Evidence", `\n${line}\n\n## Evidence`);
      lines.add(line);
    },
    fact(machine) {
      const text = machine.read("memory.md");
      const old = random(3) === 0 ? pick([...facts].filter((fact) => text.includes(fact))) : undefined;
      const fact = `- ${phrase()}\n`;
      machine.write("memory.md", old ? text.replace(old, fact) : text + fact);
      facts.add(fact);
      if (facts.delete(old)) struck.add(old);
    },
    async move(machine) {
      const note = someNote(machine);
      if (note) await machine.json(random(3) ? ["mv", note.path, word()] : ["trash", note.path]);
    },
    async forget(machine) {
      const note = someNote(machine);
      if (!note) return;
      await machine.json(["forget", note.path, "--yes"]);
      forgotten.add(note.finding);
    },
    async sync(machine) {
      const { conflicts, renamed } = await machine.sync();
      tally.conflicts += conflicts.length;
      tally.renamed += renamed.length;
      expect(machine.git(["status", "--porcelain"])).toBe("");
      expect(existsSync(join(machine.vault, ".git/MERGE_HEAD"))).toBe(false);
    },
  };
  const odds = Object.entries({ capture: 4, edit: 7, fact: 2, move: 1, forget: 1, sync: 5 });
  const kinds = odds.flatMap(([kind, times]) => Array(times).fill(kind));
  for (let step = 0; step < count; step++) {
    const [kind, at] = [step < 3 ? "capture" : pick(kinds), random(3)];
    tally[kind]++;
    await steps[kind](machines[at], at);
  }
  const heads = () => new Set(machines.map((machine) => machine.git(["rev-parse", "HEAD"])));
  for (let round = 0; round < 2 || (round < 4 && heads().size > 1); round++)
    for (const machine of machines) await steps.sync(machine);

  const files = machines[0].files();
  const all = Object.values(files).join("\n");
  expect(heads().size).toBe(1);
  for (const machine of machines) expect(machine.files()).toEqual(files);
  expect(all).not.toMatch(MARKERS);
  expect(Object.keys(files).filter((path) => /^projects\/.*md$/.test(path))).toEqual(["projects/shop.md"]);
  const index = files["projects/shop.md"];
  for (const id of sessions) {
    expect(machines[0].lines().filter((line) => line.includes(id))).toHaveLength(1);
    expect(index.split(id)).toHaveLength(2);
  }
  for (const fact of facts) expect(files["memory.md"].split(fact)).toHaveLength(2);
  for (const fact of struck) expect(files["memory.md"]).not.toContain(fact);
  for (const [finding, lines] of notes) {
    if (forgotten.has(finding)) {
      for (const line of lines) expect(all).not.toContain(line);
      continue;
    }
    const versions = Object.entries(files).filter(([, text]) => text.includes(`\n${finding}\n`));
    const originals = versions.map(([path]) => path).filter((path) => !path.includes(".conflict-"));
    expect(originals, finding).toHaveLength(1);
    for (const line of lines) expect(versions.map(([, text]) => text).join("")).toContain(line);
    for (const [, id] of confirmations.filter(([of]) => of === finding))
      expect(parseNote("", files[originals[0]]).confirmedBy).toContain(id);
    if (originals[0].startsWith("notes/")) expect(index).toContain(`[[${originals[0].slice(6, -3)}|`);
  }
  return { ...tally, notes: notes.size, confirmations: confirmations.length };
}
