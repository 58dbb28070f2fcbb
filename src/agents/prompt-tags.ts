/**
 * Escaped text cannot close or open one of these tags of a prompt, and so cannot speak as someone else. A longer name,
 * such as `<session-id>`, is another tag. `restoreTags` undoes the escape in the model's answer.
 */
export function tagEscaper(...tags: string[]): (text: string) => string {
  const opening = new RegExp(`<(?=\\s*/?\\s*(?:${tags.join("|")})(?![\\w-]))`, "gi");
  return (text) => text.replace(opening, "‹");
}
