import { pemMarker } from "./fakes.js";

const repeated = (unit, prefix = "") => [
  JSON.stringify(prefix ? `${prefix}(${unit})…` : `${unit}…`),
  (length) => prefix + unit.repeat(Math.ceil(length / unit.length)),
];

/** Text that makes careless patterns backtrack or rescan: a name, and a function from a length to the text. */
export const HOSTILE_INPUTS = [
  ...["a", " ", '"', "\\", "\n", "-", "a.", "\u200b", "\x1b[", "\\n"].map((unit) => repeated(unit)),
  ...["token=", "key", "key=", "password: ", 'password="', "password=a(", "password is ", "token for "].map((unit) =>
    repeated(unit),
  ),
  ...["://a:", "https://", "postgres://a:b", "https://a:b@", "a:@tcp(", "Cookie: a=", "Bearer "].map((unit) =>
    repeated(unit),
  ),
  ...["mysql -p", "sshpass -", "docker login -", "curl -u ", "echo -", " --token", " --password "].map((unit) =>
    repeated(unit),
  ),
  ...["eyJ", "sk-", "xoxb-", "SG.aaaaaaaaaaaaaaaa", "ghp_", "<private ", "<private>", "-----BEGIN"].map((unit) =>
    repeated(unit),
  ),
  ...["password ", "password:\n", "Passwort ", "密码", "token||", "key default", "${key:", "password<b>", "key *"].map(
    (unit) => repeated(unit),
  ),
  ...["login(", 'a("', "secret set ", "echo a|env add ", "a:1:", "a:5432:", "login a:", "machine a.b ", "a@b.c:"].map(
    (unit) => repeated(unit),
  ),
  ...["|password", "password,a\n", "<password ", "<password>", "<tr><td>key", "(key) values ("].map((unit) =>
    repeated(unit),
  ),
  ...[" ", "*", "\n", "<b>", "(", "a", "a-", '"a'].map((unit) => repeated(unit, "password")),
  ...["-", " ", "|a", "\na|a1"].map((unit) => repeated(unit, "user|password\n")),
  ...["(", "'", "(a", "a"].map((unit) => repeated(unit, "(password) values (")),
  repeated(" ", 'password || "a" default'),
  repeated(pemMarker("BEGIN")),
  repeated(pemMarker("END")),
  repeated("a ", pemMarker("BEGIN")),
  repeated("1 ", pemMarker("BEGIN")),
  repeated("a", "ghp_"),
  repeated("a", "PASSWORD="),
  repeated("a", "Authorization: Bearer "),
  repeated("x", "Cookie: sid="),
  repeated(" ", "secret_access_key"),
  repeated("a", "https://"),
];
