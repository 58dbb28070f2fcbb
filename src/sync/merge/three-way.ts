import { diffArrays } from "diff";

/** Beyond this many pairs, the middles of two versions are taken to have nothing in common. */
const MAX_COMPARISONS = 16_000_000;

export interface Versions<T> {
  base: T;
  ours: T;
  theirs: T;
}

/** `items` take the place of the base's from `start` up to `end`. */
interface Edit {
  start: number;
  end: number;
  items: string[];
}

export function mapVersions<T, U>({ base, ours, theirs }: Versions<T>, change: (version: T) => U): Versions<U> {
  return { base: change(base), ours: change(ours), theirs: change(theirs) };
}

/** A version is undisputed when at most one side changed it, or both changed it alike. */
export function undisputed<T>({ base, ours, theirs }: Versions<T>): { value: T } | undefined {
  if (ours === base) return { value: theirs };
  return theirs === base || theirs === ours ? { value: ours } : undefined;
}

/** The places in `a` and `b` of their longest common subsequence. Their common ends match however large the middles are. */
function matches(a: string[], b: string[]): [number, number][] {
  let [head, tail] = [0, 0];
  const shorter = Math.min(a.length, b.length);
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const [rows, columns] = [a.length - head - tail, b.length - head - tail];
  const found = Array.from({ length: head }, (_, at): [number, number] => [at, at]);
  if (rows * columns <= MAX_COMPARISONS) {
    let [inA, inB] = [head, head];
    for (const { added, removed, count } of diffArrays(a.slice(head, head + rows), b.slice(head, head + columns))) {
      if (added) inB += count;
      else if (removed) inA += count;
      else for (let left = count; left > 0; left--) found.push([inA++, inB++]);
    }
  }
  for (let left = tail; left > 0; left--) found.push([a.length - left, b.length - left]);
  return found;
}

export const commonItems = (a: string[], b: string[]): string[] => matches(a, b).map(([at]) => a[at] ?? "");

function editsOf(base: string[], side: string[]): Edit[] {
  const edits: Edit[] = [];
  let [start, next] = [0, 0];
  for (const [end, at] of [...matches(base, side), [base.length, side.length] as const]) {
    if (end > start || at > next) edits.push({ start, end, items: side.slice(next, at) });
    [start, next] = [end + 1, at + 1];
  }
  return edits;
}

/** Edits that only touch do not overlap, except two insertions at one place. */
const overlaps = (edit: Edit, start: number, end: number): boolean =>
  edit.start < end || (edit.end === start && end === start);

/** Both sides' edits are applied to the base. `settle` says what replaces a stretch that they changed differently. */
export function mergeSequences(
  versions: Versions<string[]>,
  settle: (stretch: Versions<string[]>) => string[],
): string[] {
  const { base } = versions;
  const ourEdits = new Set(editsOf(base, versions.ours));
  const edits = [...ourEdits, ...editsOf(base, versions.theirs)].sort((a, b) => a.start - b.start || a.end - b.end);
  const stretches: { start: number; end: number; edits: Edit[] }[] = [];
  for (const edit of edits) {
    const last = stretches.at(-1);
    if (last && overlaps(edit, last.start, last.end)) {
      last.end = Math.max(last.end, edit.end);
      last.edits.push(edit);
    } else stretches.push({ start: edit.start, end: edit.end, edits: [edit] });
  }
  const edited = (start: number, end: number, some: Edit[]): string[] => [
    ...some.flatMap((edit, at) => [...base.slice(some[at - 1]?.end ?? start, edit.start), ...edit.items]),
    ...base.slice(some.at(-1)?.end ?? start, end),
  ];
  const settled = stretches.map(({ start, end, edits: within }): Edit => {
    const stretch = {
      base: base.slice(start, end),
      ours: edited(
        start,
        end,
        within.filter((edit) => ourEdits.has(edit)),
      ),
      theirs: edited(
        start,
        end,
        within.filter((edit) => !ourEdits.has(edit)),
      ),
    };
    return { start, end, items: agreedItems(stretch) ?? settle(stretch) };
  });
  return edited(0, base.length, settled);
}

function agreedItems(stretch: Versions<string[]>): string[] | undefined {
  const { base, ours, theirs } = stretch;
  const texts = mapVersions(stretch, (items) => JSON.stringify(items));
  const whole = undisputed(texts);
  if (whole) return whole.value === texts.ours ? ours : theirs;
  if (ours.length !== base.length || theirs.length !== base.length) return undefined;
  const items = base.map((item, at) => undisputed({ base: item, ours: ours[at], theirs: theirs[at] })?.value);
  return items.every((item) => item !== undefined) ? items : undefined;
}

/** What neither side removed comes first, then what they added, then what we added. */
export function mergeAsSets({ base, ours, theirs }: Versions<string[]>): string[] {
  const [before, here, there] = [new Set(base), new Set(ours), new Set(theirs)];
  return [
    ...theirs.filter((item) => here.has(item) || !before.has(item)),
    ...ours.filter((item) => !before.has(item) && !there.has(item)),
  ];
}
