import type { Checkout } from "../checkout/checkout.js";
import type { SettledNotes } from "../checkout/checkout-state.js";
import { fingerprint } from "../core/fingerprint.js";
import { DAY_MS } from "../core/time.js";
import { stampOf, statNote } from "../search/changes.js";
import { isTrunk } from "../vault/branch-names.js";

/** A note can come to rest on a file that it does not watch yet, so every note is checked this often. */
const SETTLED_FOR_MS = 7 * DAY_MS;

/** A note that held at its last check is settled, until it changes or the files that it rests on do. */
export class Settled {
  private readonly kept: SettledNotes = {};
  private readonly now = Date.now();

  constructor(
    private readonly vault: string,
    private readonly checkout: Checkout,
    private readonly before: SettledNotes = {},
  ) {}

  /** A settled note stays in the record. */
  has(path: string): boolean {
    const key = fingerprint(path);
    const entry = this.before[key];
    if (!entry) return false;
    const [state, until, branch, ...files] = entry;
    const isCurrent = this.now < until && until <= this.now + SETTLED_FOR_MS;
    if (!isCurrent || state !== this.stateOf(path, branch, files)) return false;
    this.kept[key] = entry;
    return true;
  }

  /** The notes fall due at different times, so that no one session pays for them all. */
  add(path: string, branch: string, files: string[]): void {
    const until = this.now + Math.round((SETTLED_FOR_MS * (1 + Math.random())) / 2);
    const distinct = [...new Set(files)];
    const state = this.stateOf(path, branch, distinct);
    if (state) this.kept[fingerprint(path)] = [state, until, branch, ...distinct];
  }

  get record(): SettledNotes {
    return this.kept;
  }

  /** There is no state when a file has changed since this run began, as it may have done after its check. */
  private stateOf(path: string, branch: string, files: string[]): string | undefined {
    const { checkout } = this;
    const { folder, history, branch: home } = checkout.homeOf(branch || undefined);
    const all = [statNote(this.vault, path), ...(folder ? files.map((file) => statNote(folder, file)) : [])];
    if (all.some((stats) => stats && stats.ctimeMs >= this.now)) return undefined;
    // Whether a live branch's work has been merged depends on where every branch stands.
    const branches = branch && !isTrunk(branch) && checkout.hasBranch(branch) ? checkout.state() : "";
    return fingerprint([home, folder ?? history?.tip, branches, ...all.map((stats) => stats && stampOf(stats))].join());
  }
}
