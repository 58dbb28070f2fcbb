import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { chooseTarget, linkName } from "../search/link-graph.js";
import { findFrontmatter } from "../vault/frontmatter-block.js";
import { findLinkPlaces, type LinkPlace } from "../vault/links.js";
import { maskCode } from "../vault/markdown-code.js";
import { ARCHIVE, idOf, nameKey } from "../vault/paths.js";

/** memento-vault names the superseded note without brackets. */
const BARE_SUPERSEDES = /(?<=^supersedes: {1,4}["']?)[^\s"'[][^\r\n"']*/m;

/** Links resolve as in the index, but from file names alone, since a link by title or alias outlives any move. */
class FileNames {
  private readonly byName = new Map<string, Map<string, string>>();

  constructor(paths: string[]) {
    const rank = (path: string): number => path.length + (path.startsWith(ARCHIVE) ? 10_000 : 0);
    for (const path of paths.toSorted((a, b) => rank(a) - rank(b) || (a < b ? -1 : 1)))
      this.byName.set(linkName(path), this.named(path).set(nameKey(idOf(path)), path));
  }

  named(target: string): Map<string, string> {
    return this.byName.get(linkName(target)) ?? new Map();
  }

  resolve(target: string, from: string): string | null {
    return chooseTarget(target.replace(/^\/+/, ""), from, this.named(target));
  }
}

const asAddress = (path: string): string =>
  path.replace(/[ %()]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);

/** The relinker keeps each link of a vault pointing at the same note when notes move. */
export class Relinker {
  private readonly before: FileNames;
  private readonly after: FileNames;
  private readonly destinations: Set<string>;
  private readonly movedNames: Set<string>;

  constructor(
    private readonly vault: string,
    paths: string[],
    private readonly moves: Map<string, string>,
  ) {
    this.destinations = new Set(moves.values());
    this.movedNames = new Set([...moves].flat().map(linkName));
    this.before = new FileNames(paths);
    this.after = new FileNames(paths.map((path) => this.moved(path)));
  }

  moved(path: string): string {
    return this.moves.get(path) ?? path;
  }

  /** `path` is where the note was before the move. Only the names in its links change. */
  rewrite(path: string, text: string): string {
    const bodyStart = findFrontmatter(text)?.bodyStart ?? 0;
    const frontmatter = text.slice(0, bodyStart);
    const places = findLinkPlaces(frontmatter + maskCode(text.slice(bodyStart)));
    const bare = BARE_SUPERSEDES.exec(frontmatter);
    if (bare) places.push({ kind: "wiki", start: bare.index, end: bare.index + bare[0].length, target: bare[0] });
    let [result, done] = ["", 0];
    for (const place of places.sort((a, b) => a.start - b.start)) {
      const isSingleQuoted = place.start < bodyStart && /'(?:\[\[)?$/.test(text.slice(place.start - 3, place.start));
      const target = isSingleQuoted ? place.target.replaceAll("''", "'") : place.target;
      const name = place.start < done ? undefined : this.newName({ ...place, target }, path);
      if (name === undefined) continue;
      const written = place.kind === "markdown" ? asAddress(name) : name;
      result += text.slice(done, place.start) + (isSingleQuoted ? written.replaceAll("'", "''") : written);
      done = place.end;
    }
    return result + text.slice(done);
  }

  private newName(place: LinkPlace, path: string): string | undefined {
    const { kind, target } = place;
    const isRelative = kind === "markdown" ? !target.startsWith("/") : /^\.\.?\//.test(target);
    const beside = posix.join(posix.dirname(path), target);
    if (!this.moves.has(path) && !this.movedNames.has(linkName(target))) return undefined;
    // A path from the note's own folder is read that way by GitHub and editors too, and may lead to an attachment.
    const file = isRelative && [beside, `${beside}.md`].find((candidate) => this.existed(candidate));
    const name = file ? this.relativeName(file, place, path) : this.vaultName(target, path);
    if (name === undefined) return undefined;
    const spelled = /\.md$/i.test(target) ? name : idOf(name);
    return spelled === target ? undefined : spelled;
  }

  private existed(path: string): boolean {
    return this.moves.has(path) || (!this.destinations.has(path) && existsSync(join(this.vault, path)));
  }

  private relativeName(file: string, { kind, target }: LinkPlace, path: string): string | undefined {
    const folder = posix.dirname(this.moved(path));
    if (!this.moves.has(file) && folder === posix.dirname(path)) return undefined;
    const name = posix.relative(join(this.vault, folder), join(this.vault, this.moved(file))) || ".";
    return !name.startsWith(".") && (kind === "wiki" || target.startsWith("./")) ? `./${name}` : name;
  }

  private vaultName(target: string, path: string): string | undefined {
    const meant = this.before.resolve(target, path);
    if (meant === null) return undefined;
    const [wanted, source] = [this.moved(meant), this.moved(path)];
    // Editors disagree on which of two notes a bare name means, so one that the move makes ambiguous gets its folder.
    const isBare = !target.includes("/");
    const gainedConflict = isBare && this.after.named(target).size > this.before.named(target).size;
    if (!gainedConflict && this.after.resolve(target, source) === wanted) return undefined;
    if (target.startsWith("/")) return `/${wanted}`;
    return isBare && this.after.named(wanted).size === 1 ? posix.basename(wanted) : wanted;
  }
}
