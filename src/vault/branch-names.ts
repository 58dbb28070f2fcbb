/** Work on the trunk is about anything, so its name says nothing of a note or a session. */
export const isTrunk = (branch: string | null | undefined): boolean =>
  !branch || /^(?:main|master|trunk|develop|HEAD)$/.test(branch);

/** A ticket in a branch's name is a key and a number, such as `SHOP-31`. */
export const ticketsIn = (branch: string): string[] => branch.match(/[A-Za-z]{2,}-\d+/g) ?? [];
