import { leftBy, type OpenItem, readOpenItems, sessionsOfItem, withItems } from "../vault/open-items.js";
import type { Forgotten } from "../vault/tombstones.js";
import type { Recognition } from "./note-marks.js";

/** A list of open work holds items of several sessions, so it loses only those that have forgotten words. */
export class ForgottenWork {
  /** `ofForks` touches the forks of forgotten sessions. */
  constructor(
    private readonly forgotten: Forgotten,
    private readonly ofForks: Forgotten,
  ) {}

  /** A list goes when no item would be left. In one that the person edited, nothing says which item is whose. */
  condemns(text: string): Recognition {
    const items = readOpenItems(text);
    const isEmptied = (isLater: boolean): boolean =>
      items
        ? items.every((item) => this.has(item, isLater))
        : leftBy(text).some((origin) => this.has({ ...origin, text: "" }, isLater));
    return isEmptied(true) ? "sure" : isEmptied(false) ? "likely" : undefined;
  }

  /** Any other note is returned as it is. */
  scrub(text: string, session: string | undefined, isLater: boolean): string {
    const items = readOpenItems(text) ?? [];
    const kept = items.filter((item) => !this.has(item, isLater));
    const heir = this.forgotten.hasSession(session) ? kept.at(-1)?.session : undefined;
    return kept.length > 0 && (heir || kept.length < items.length) ? withItems(text, kept, heir) : text;
  }

  /** A fork's item may retell the turns that it copied, as its summary may. */
  private has(item: OpenItem, isLater: boolean): boolean {
    const { forgotten, ofForks } = this;
    return sessionsOfItem(item).some(
      (id) =>
        forgotten.hasSession(id) ||
        (!isLater && ofForks.touches(id)) ||
        (forgotten.touches(id) && forgotten.censor(item.text, 0) !== item.text),
    );
  }
}
