/* A cloud has one address for all its customers, so it is the credential that says whose account a call reaches. */

const SHORT_TERM_TOKEN = "bedrock-api-key-";
/** The first 41 bits after the prefix of a temporary AWS key hold its account, and the rest changes with each login. */
const TEMPORARY_KEY = /(?:^|X-Amz-Credential=)ASIA([Q-Z2-7][A-Z2-7]{7})([A-Z2-7])[A-Z2-7]{7}\b/;

/** The part of a credential that stays the same when it is renewed. A credential of another form is its own account. */
export function accountOf(credential: string): string {
  // Bedrock's short-term token is a signed address in base64, which names the key that signed it.
  const text = credential.startsWith(SHORT_TERM_TOKEN)
    ? Buffer.from(credential.slice(SHORT_TERM_TOKEN.length), "base64").toString()
    : credential;
  const [, highBits, next = ""] = TEMPORARY_KEY.exec(text) ?? [];
  return highBits ? `${highBits}${/[A-P]/.test(next) ? 0 : 1}` : credential;
}
