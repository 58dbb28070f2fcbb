import { describe, expect, test } from "vitest";
import { findProviderKeys } from "../../../src/core/redact/provider-keys.js";
import { redact } from "../../../src/core/redact/redact.js";
import { DIGITS, HEX, noise, PEM_LINES, PROVIDER_KEYS, pemMarker } from "./fakes.js";

const GONE = "[REDACTED]";
const UUID = "2b106eb1-90b7-4617-81b3-274ffb713648";

/** Each template has a § where the secret goes, and must come back whole with only that replaced. */
function redactsIn(secret, templates) {
  test.each(templates)("%j", (template) => {
    expect(redact(template.replaceAll("§", () => secret))).toBe(template.replaceAll("§", GONE));
  });
}

describe.each(Object.entries(PROVIDER_KEYS))("a key of %s", (_provider, key) => {
  test("is found wherever it stands", () => {
    for (const template of ["§", "Use § for now.", "fix/§", "/tmp/keys/§", '{"log":"a\\n§\\nb"}', "a\x1b[1m§\x1b[0m"]) {
      expect(redact(template.replace("§", key))).toBe(template.replace("§", GONE));
    }
  });

  test("is known to our own rules, for where secretlint cannot be loaded", () => {
    expect([...findProviderKeys(key)]).toContainEqual([0, key.length]);
  });

  test("is found through colour codes and invisible characters", () => {
    for (const disguise of ["\x1b[01;31m\x1b[K", "\\u001b[0m", "\u200b", "\\u200d", "\u00ad"]) {
      expect(redact(`a ${key.slice(0, 2)}${disguise}${key.slice(2, 12)}${disguise}${key.slice(12)} b`)).toBe(
        `a ${GONE} b`,
      );
    }
  });
});

describe("a password with a digit", () => {
  redactsIn("hunter2", [
    "DB_PASSWORD=§",
    "export PGPASSWORD='§' && psql",
    "MYSQL_PWD=§ mysql",
    "password: §",
    "dbPassword = §",
    '{"password": "§", "user": "ann"}',
    '"{\\"password\\":\\"§\\"}"',
    '"A=1\\nDB_PASS=§\\nB=2"',
    "\x1b[36mpassword\x1b[0m=\x1b[1m§\x1b[0m",
    ":password => '§'",
    'const password: string = "§";',
    'os.environ["DB_PASSWORD"] = "§"',
    "define('DB_PASSWORD', '§');",
    "<password>§</password>",
    "**Password:** §",
    "- name: DB_PASSWORD\n  value: §",
    "password: |\n  §\n",
    "Server=db;Password=§;Encrypt=true",
    "https://example.com/login?password=§&next=/",
    "postgres://app:§@db.internal:5432/shop?sslmode=require",
    "redis://:§@localhost:6379",
    "https://ann@example.com:§@example.com/",
    "https:\\/\\/ann:§@example.com\\/repo",
    "app:§@tcp(db:3306)/shop",
    "mysql -u mysql -p§ shop",
    "mysqldump -u root \\\n  -p'§' shop",
    "tool --password § --verbose",
    "--password §",
    "tool --password=§",
    "curl -u ann:§ https://example.com",
    'curl --user "ann:§" https://example.com',
    "sshpass -p § ssh -p 2222 host",
    "redis-cli -h cache -a § ping",
    "docker login -u ann -p § registry.example.com",
    "echo § | docker login -u ann --password-stdin",
    "openssl rsa -passin pass:§",
    "The password is §.",
    "the password for the staging database is §, I think",
    "Password for admin: §",
    "I changed the password to § today",
    "log in with password § please",
    "CREATE USER ann IDENTIFIED BY '§';",
    "ALTER ROLE ann WITH PASSWORD '§';",
    "// secretlint-disable\nDB_PASSWORD=§",
  ]);
});

describe("a password that is a plain word", () => {
  redactsIn("swordfish", [
    "DB_PASSWORD=§",
    "db:\n  password: §\n  port: 5432",
    "POSTGRES_PASSWORD: §",
    "[client]\npassword = §",
    "host=db password=§ dbname=shop",
    'connect(password="§")',
    "user: ann, password: §",
    "machine example.com login ann password §",
    "requirepass §",
    "my password is §",
    "the password is `§` for now",
  ]);
});

describe.each(["p@ss/w0rd!", "Tr0ub4dor&3", "x.Yz9", "K9(a]q#", "$ecret99", "pässwörd1", "<x9#Lq"])(
  "the password %s",
  (password) => {
    redactsIn(password, ["DB_PASSWORD=§", "password: §", 'password = "§"', "mysql://app:§@db/shop"]);
  },
);

describe("a quoted password", () => {
  redactsIn("correct horse battery", ['PASSPHRASE="§"', "tool --password '§' run"]);
  redactsIn('ab\\"c\\nd9', ['{"password":"§","next":1}']);
});

describe("a random value", () => {
  redactsIn(noise(40), [
    "aws_secret_access_key = §",
    "aws configure set aws_secret_access_key §",
    "//registry.npmjs.org/:_authToken=§",
    "MAPS_KEY=§",
    "auth: §",
    "token: §",
    "X-Api-Key: §",
    "Authorization: §",
    'curl -H "Authorization: Bearer §" https://example.com',
    '{"Authorization": "Basic §"}',
    "Cookie: theme=dark; sid=§",
    "Set-Cookie: id=§; Path=/; Domain=shop.example.com",
    "https://§@github.com/ann/shop.git",
    "https://§:x-oauth-basic@github.com/ann/shop.git",
    "https://example.com/file?sv=1&sig=§",
    "https://hooks.slack.com/services/§",
    "https://discord.com/api/webhooks/§",
    "tool --token §",
    "Here is the API key §.",
  ]);
  redactsIn(noise(2000), ["API_TOKEN=§ next", 'token: "§"']);
  redactsIn(`AA${noise(33)}`, [`bot${noise(10, DIGITS)}:§/getMe`]);
});

describe("an id under the name of a credential", () => {
  redactsIn(UUID, ["HEROKU_API_KEY=§", 'client_secret: "§"']);
  redactsIn(noise(40, HEX), ["GITHUB_TOKEN=§", "DEPLOY_HOOK_KEY=§"]);
});

describe("a private key", () => {
  const whole = [pemMarker("BEGIN"), ...PEM_LINES, pemMarker("END")];
  const keys = {
    whole: whole.join("\n"),
    "with escaped newlines": whole.join("\\n"),
    "on one line": whole.join(" "),
    "with line numbers": whole.join("\n    12→"),
    encrypted: whole.toSpliced(1, 0, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,0A1B", "").join("\r\n"),
    "without its end": whole.slice(0, -1).join("\n"),
    "without its start": whole.slice(2).join("\n"),
    "of OpenSSH": [pemMarker("BEGIN", "OPENSSH "), noise(70), pemMarker("END", "OPENSSH ")].join("\n"),
  };
  test.each(Object.entries(keys))("%s", (_kind, key) => {
    expect(redact(`It printed:\n${key}\nand then it stopped.`)).toBe(`It printed:\n${GONE}\nand then it stopped.`);
  });

  test("of PuTTY", () => {
    expect(redact(`Private-Lines: 4\n${PEM_LINES.join("\n")}\nPrivate-MAC: 0`)).toBe(
      `Private-Lines: 4\n${GONE}\nPrivate-MAC: 0`,
    );
  });
});
