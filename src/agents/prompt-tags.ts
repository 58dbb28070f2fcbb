/** Escaped text cannot close or open one of these tags of a prompt, and so cannot speak as someone else. */
export function tagEscaper(...tags: string[]): (text: string) => string {
  const opening = new RegExp(`<(?=\\s*/?\\s*(?:${tags.join("|")})\\b)`, "gi");
  return (text) => text.replace(opening, "‹");
}
