/** As `matchAll`, which copies its pattern at each call, and for a short text takes longer to do so than to search. */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    matches.push(match);
    if (match[0] === "") pattern.lastIndex++;
  }
  return matches;
}

/** What stands before `at` on its line, up to `length` characters of it. */
export function lineBefore(text: string, at: number, length: number): string {
  let start = at;
  while (start > 0 && at - start < length && text[start - 1] !== "\n" && text[start - 1] !== "\v") start--;
  return text.slice(start, at);
}
