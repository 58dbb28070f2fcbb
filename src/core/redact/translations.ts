/** Other languages' words for a secret are listed under the English word whose strength they have. */
const TRANSLATIONS = Object.entries({
  password: [
    "passw[oö]rt(?:er|s)?|kennw[oö]rt(?:er|s)?|wachtwoord(?:en)?|mots?[ _-]?de[ _-]?passe|\\bmdp\\b|\\bclave\\b(?! (?:de )?API)",
    "contrase(?:ñ|ny?|ni)as?|(?<![a-z])senhas?|palavra[ -](?:passe|chave)|\\bparol[aă](?:s[iı])?(?![a-z])",
    "has[łl][oa]|[hg]esl[oa]|lozink[aeu]|jelsz[oó]|salasanan?|l[öo]senord(?:et)?|passord(?:et)?|adgangskoden?|kodeord",
    "(?:[şŞ]|\\bs)ifre(?:si|niz|m)?|kata[ _]sandi|mật khẩu|парол[ьяеиі]м?|κωδικ[όο]ς?",
    "密[码碼]|口令|パスワード|暗証番号|비밀 ?번호|암호(?!화)|패스워드|รหัสผ่าน|पासवर्ड|كلمة (?:المرور|السر)|رمز عبور|סיסמ[הא]",
  ],
  secret: ["geheimnis|secret[oa]|segre[dt][oa]|sekret|секрет|シークレット|시크릿"],
  token: ["jeton|токен[аы]?|令牌|トークン|토큰"],
  credentials: ["zugangsdaten|identifiants|credenciales|credenciais|[密秘]钥|[密金]鑰|凭[证据]|認証情報"],
  key: [
    "schl(?:ü|ue)ssel|\\bcl(?:é|ef?\\b)|\\bc(?:hi?|l)ave|\\bllave|sleutel|klucz|klíč|nyckel|nøkkel|nøgle|avain|anahtar[iı]?",
    "ключ|キー(?![ァ-ヶ])|鍵|키(?![가-힣]{2})|khóa",
  ],
}).map(([english, words]) => ({ english, source: words.join("|") }));

export const FOREIGN_NAME = TRANSLATIONS.map(({ source }) => `(${source})`).join("|");
const EVERY_FOREIGN_NAME = new RegExp(FOREIGN_NAME, "gi");

/** `API-Schlüssel` becomes `API- key `. */
export function inEnglish(label: string): string {
  return label.replace(EVERY_FOREIGN_NAME, (_, ...groups: unknown[]) => {
    return ` ${TRANSLATIONS[groups.findIndex(Boolean)]?.english} `;
  });
}
