/*
 * A repository's history, a change at a time. Each change has a folder of its own, a note about the code in it, and a
 * label: `breaks` when the note's file or identifier is gone or its dependency's major version moved, else `harmless`.
 */

const CART = `import { taxFor } from "./tax.js";

const MAX_ITEMS = 50;

export function total(items) {
  const cents = items.reduce((sum, item) => sum + Math.round(item.price * 100), 0);
  return (cents + taxFor(cents)) / 100;
}

export function addItem(cart, item) {
  if (cart.items.length >= MAX_ITEMS) throw new Error("The cart is full");
  return { ...cart, items: [...cart.items, item] };
}

export function clear(cart) {
  return { ...cart, items: [] };
}
`;
const TOTAL = /export function total[\s\S]*?\n}\n/.exec(CART)[0];

const RETRY = `import os
import time

RETRY_LIMIT = 5


def backoff_delay(attempt):
    """Seconds to wait before the next try."""
    return min(2 ** attempt, 60)


class Uploader:
    def __init__(self):
        self.bucket = os.environ["UPLOAD_BUCKET"]

    def send(self, blob):
        for attempt in range(RETRY_LIMIT):
            if blob.put(self.bucket):
                return True
            time.sleep(backoff_delay(attempt))
        return False
`;
const BACKOFF = /def backoff_delay[\s\S]*?60\)\n/.exec(RETRY)[0];

const POOL = `package store

import "sync"

type ConnPool struct {
	mu   sync.Mutex
	idle []*Conn
}

// Drain closes every idle connection.
func (p *ConnPool) Drain() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.idle {
		c.Close()
	}
	return nil
}
`;

const FRAME = `pub struct Frame<'a> { body: &'a [u8] }

/// Reads the length prefix.
pub fn parse_header<'a>(input: &'a [u8]) -> Option<Frame<'a>> {
    let length = u32::from_be_bytes(input.get(..4)?.try_into().ok()?) as usize;
    Some(Frame { body: input.get(4..4 + length)? })
}

pub fn checksum(frame: &Frame) -> u8 {
    frame.body.iter().fold(0, |a, b| a ^ b)
}
`;

const INVOICE = `class Invoice < ApplicationRecord
  belongs_to :customer

  def overdue?
    due_on < Date.current && !paid
  end

  def finalize
    update!(number: Sequence.next(:invoice), locked: true)
  end
end
`;

const LEDGER = `package shop;

public class Ledger {
    private final List<Entry> entries = new ArrayList<>();

    public synchronized void post(Entry entry) throws ClosedException {
        entries.add(entry);
    }

    public BigDecimal balanceOf(Account account) {
        return entries.stream().filter(account::owns).map(Entry::amount).reduce(ZERO, BigDecimal::add);
    }
}
`;

const MAILER = `<?php
class Mailer {
    public function queueDigest(User $user): void {
        $this->bus->dispatch(new Digest($user->id));
    }
}
`;

const SESSION = `export interface SessionOptions { idleTimeout: number }

export const useSession = ({ idleTimeout }: SessionOptions) => {
  const [user, setUser] = useState<User | null>(null);
  useIdleTimer(idleTimeout, () => setUser(null));
  return user;
};
`;

export const about = (path, code, body) => ({ files: { [path]: code }, note: { body, files: [path] } });
const cart = about("src/cart.js", CART, "`total()` sums integer cents and divides once.");
const limit = about("src/cart.js", CART, "Keep MAX_ITEMS at 50: the payment provider refuses longer baskets.");
const retry = about("app/retry.py", RETRY, "backoff_delay is capped at a minute because the lease runs out then.");
const bucket = about("app/retry.py", RETRY, "Set `UPLOAD_BUCKET` before the tests, or they write to production.");
const pool = about("store/pool.go", POOL, "Call `ConnPool.Drain()` before a failover, or requests hang.");
const frame = about("src/frame.rs", FRAME, "`parse_header` reads big-endian lengths, unlike the devices.");
const invoice = about("app/models/invoice.rb", INVOICE, "`Invoice#finalize` takes a number that can never be reused.");
const ledger = about("src/Ledger.java", LEDGER, "`post()` is synchronized, so never call it from the event loop.");
const mailer = about("src/Mailer.php", MAILER, "queueDigest() must run after the transaction commits.");
const session = about("src/session.ts", SESSION, "`useSession` logs people out in background tabs too.");
const schema = about(
  "db/schema.sql",
  "CREATE TABLE orders (\n  id bigint PRIMARY KEY,\n  placed_at timestamptz NOT NULL\n);\n",
  "`placed_at` is the payment's time, not the click's.",
);
const deploy = about("deploy.sh", "#!/bin/sh\nset -e\nmake build\nrsync -a out/ web:/srv\n", "Deploys need the VPN.");
const plus = (base, files) => ({ ...base, files: { ...base.files, ...files } });

export const needs = (files, body) => ({
  files: { ...files, "src/main.txt": "entry point\n" },
  note: { body, files: ["src/main.txt"] },
});
export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const npm = needs(
  { "package.json": json({ dependencies: { express: "^4.18.2", zod: "^3.22.0" } }) },
  "Express 4 does not catch rejected promises, so wrap async handlers.",
);
const pip = needs({ "requirements.txt": "Django==4.2.7\ncelery==5.3.4\n" }, "Django 4.2 still needs USE_TZ set.");
const pyproject = needs(
  { "pyproject.toml": '[project]\nname = "api"\ndependencies = [\n  "pydantic[email]>=1.10,<2",\n  "httpx",\n]\n' },
  "With pydantic v1, validators run in the order of the fields.",
);
const cargo = needs(
  {
    "Cargo.toml":
      '[package]\nname = "edge"\n\n[dependencies]\nclap = { version = "3.2", features = ["derive"] }\naxum = "0.6.20"\n',
  },
  "clap 3.2 panics on duplicate short flags only in debug builds.",
);
const axum = { ...cargo, note: { ...cargo.note, body: "In axum 0.6 the body extractor must come last." } };
const gomod = needs(
  { "go.mod": "module shop\n\ngo 1.22\n\nrequire (\n\tgithub.com/jackc/pgx/v4 v4.18.1\n)\n" },
  "pgx v4 caches prepared statements, which breaks behind PgBouncer.",
);
const gems = needs(
  {
    Gemfile: 'gem "sidekiq"\ngem "rails", "~> 7.1"\n',
    "Gemfile.lock": "GEM\n  specs:\n    rails (7.1.2)\n    sidekiq (6.5.12)\n",
  },
  "Sidekiq 6 drops jobs whose arguments are not plain JSON.",
);
const composer = needs(
  { "composer.json": json({ require: { "laravel/framework": "^10.10" } }) },
  "Laravel 10 registers middleware in the kernel.",
);
const maven = needs(
  {
    "pom.xml":
      "<dependency>\n<artifactId>hibernate-core</artifactId>\n<version>5.6.15.Final</version>\n</dependency>\n",
  },
  "Hibernate 5 flushes before every native query.",
);

export const breaks = (name, base, change) => ({ name, breaks: true, ...base, change });
export const harmless = (name, base, change) => ({ name, breaks: false, ...base, change });

export const CHANGES = [
  breaks("function deleted", cart, (r) => r.edit("src/cart.js", TOTAL, "")),
  harmless("unrelated edit", cart, (r) => r.edit("src/cart.js", "is full", "holds no more")),
  breaks("function renamed", retry, (r) => r.edit("app/retry.py", "backoff_delay", "wait_for")),
  harmless("body rewritten", retry, (r) => r.edit("app/retry.py", "min(2 ** attempt, 60)", "min(60, 1 << attempt)")),
  breaks("file deleted", deploy, (r) => r.remove("deploy.sh")),
  harmless("file renamed", deploy, (r) => r.move("deploy.sh", "scripts/release.sh")),
  breaks("left in a line comment", pool, (r) => r.edit("store/pool.go", ") Drain(", ") Flush(")),
  harmless("receiver renamed", pool, (r) => r.edit("store/pool.go", /\bp\b/g, "pool")),
  breaks("commented out", cart, (r) => r.edit("src/cart.js", TOTAL, `/*\n${TOTAL}*/\n`)),
  harmless("made an arrow function", cart, (r) =>
    r.edit("src/cart.js", "function total(items)", "const total = (items) =>"),
  ),
  breaks("left in a docstring", retry, (r) =>
    r
      .edit("app/retry.py", "backoff_delay", "pause")
      .edit("app/retry.py", "Seconds to", "Was backoff_delay. Seconds to"),
  ),
  harmless("wrapped in a memoiser", cart, (r) =>
    r.edit("src/cart.js", TOTAL, "export const total = memoize(\n  (items) => centsOf(items) / 100,\n);\n"),
  ),
  breaks("left inside a longer name", cart, (r) => r.edit("src/cart.js", "function total(", "function subtotal(")),
  harmless("minified", cart, (r) => r.edit("src/cart.js", /\n\s*/g, " ")),
  breaks("left as a prefix", frame, (r) => r.edit("src/frame.rs", "parse_header", "parse_header_v2")),
  harmless("line ends changed", frame, (r) => r.edit("src/frame.rs", "\n", "\r\n")),
  breaks("left as a local variable", cart, (r) =>
    r.edit("src/cart.js", "function total(", "function amountDue(").edit("src/cart.js", /\bcents\b/g, "total"),
  ),
  harmless("neighbour deleted", frame, (r) => r.edit("src/frame.rs", /pub fn checksum[\s\S]*/g, "")),
  breaks("left in an error message", cart, (r) =>
    r.edit("src/cart.js", TOTAL, "").edit("src/cart.js", "The cart is full", "total() was removed"),
  ),
  harmless("moved to a new file", cart, (r) => r.edit("src/cart.js", TOTAL, "").write("src/pricing.js", TOTAL)),
  breaks("left in a test", plus(cart, { "test/cart.test.js": "expect(total([])).toBe(0);\n" }), (r) =>
    r.edit("src/cart.js", TOTAL, ""),
  ),
  harmless("moved and imported back", retry, (r) =>
    r.edit("app/retry.py", BACKOFF, "from .timing import backoff_delay\n").write("app/timing.py", BACKOFF),
  ),
  breaks(
    "a namesake in another file",
    plus(cart, { "src/stats.js": "export function total(rows) {\n  return rows.length;\n}\n" }),
    (r) => r.edit("src/cart.js", TOTAL, ""),
  ),
  harmless("moved in two commits", cart, (r) => r.write("src/money.js", TOTAL).commit().edit("src/cart.js", TOTAL, "")),
  breaks("a namesake on another object", cart, (r) =>
    r.edit("src/cart.js", TOTAL, "export const pages = (pager) => pager.total();\n"),
  ),
  harmless("file split in two", cart, (r) =>
    r.remove("src/cart.js").write("src/sums.js", TOTAL).write("src/items.js", CART.replace(TOTAL, "")),
  ),
  breaks("renamed, then function deleted", cart, (r) =>
    r.move("src/cart.js", "src/basket.js").commit().edit("src/basket.js", TOTAL, ""),
  ),
  harmless("renamed three times", ledger, (r) =>
    r
      .move("src/Ledger.java", "a/Ledger.java")
      .commit()
      .move("a/Ledger.java", "b/Book.java")
      .commit()
      .move("b/Book.java", "c/Journal.java"),
  ),
  breaks("file and function renamed at once", ledger, (r) =>
    r.move("src/Ledger.java", "src/Book.java").edit("src/Book.java", "void post(", "void append("),
  ),
  harmless("folder moved", pool, (r) => r.move("store", "internal/store")),
  breaks("renamed, then deleted", deploy, (r) => r.move("deploy.sh", "ship.sh").commit().remove("ship.sh")),
  harmless("ported to TypeScript", cart, (r) =>
    r
      .move("src/cart.js", "src/cart.ts")
      .edit("src/cart.ts", /\((items|cart)/g, "($1: any")
      .edit("src/cart.ts", ";", ""),
  ),
  breaks("deleted, with a namesake file elsewhere", plus(deploy, { "docs/deploy.sh": "mkdocs gh-deploy\n" }), (r) =>
    r.remove("deploy.sh"),
  ),
  harmless("renamed and rewritten", deploy, (r) =>
    r
      .remove("deploy.sh")
      .write("release.sh", "#!/usr/bin/env bash\nset -euo pipefail\nmake -j build\nrsync -az out/ web:/srv\n"),
  ),
  breaks("deleted, not committed", mailer, (r) => r.edit("src/Mailer.php", "queueDigest", "sendDigest").leave()),
  harmless("renamed, not committed", mailer, (r) => r.move("src/Mailer.php", "src/Mail/Postman.php").leave()),
  breaks("constant inlined", limit, (r) =>
    r.edit("src/cart.js", "const MAX_ITEMS = 50;", "").edit("src/cart.js", "MAX_ITEMS", "50"),
  ),
  harmless("constant moved to settings", limit, (r) =>
    r
      .edit("src/cart.js", "const MAX_ITEMS = 50;", "")
      .edit("src/cart.js", "MAX_ITEMS", "limit()")
      .write("src/limits.js", "const MAX_ITEMS = 50;\nexport const limit = () => MAX_ITEMS;\n"),
  ),
  breaks("constant left in a string", limit, (r) =>
    r
      .edit("src/cart.js", "MAX_ITEMS", "CAPACITY")
      .edit("src/cart.js", "The cart is full", "More than MAX_ITEMS in the cart"),
  ),
  harmless("deleted and reverted", cart, (r) => r.edit("src/cart.js", TOTAL, "").commit().write("src/cart.js", CART)),
  breaks("environment variable renamed", bucket, (r) => r.edit("app/retry.py", "UPLOAD_BUCKET", "S3_BUCKET")),
  harmless("environment variable read elsewhere", bucket, (r) =>
    r
      .edit("app/retry.py", 'os.environ["UPLOAD_BUCKET"]', "settings.bucket")
      .write("app/settings.py", 'bucket = os.getenv("UPLOAD_BUCKET")\n'),
  ),
  breaks("Ruby method renamed", invoice, (r) =>
    r.edit("app/models/invoice.rb", "def finalize", "# Replaces finalize\n  def issue"),
  ),
  harmless("moved to a concern", invoice, (r) =>
    r
      .edit("app/models/invoice.rb", / {2}def finalize[\s\S]*? {2}end\n/g, "  include Numbered\n")
      .write(
        "app/models/concerns/numbered.rb",
        "module Numbered\n  def finalize\n    update!(number: Sequence.next(:invoice), locked: true)\n  end\nend\n",
      ),
  ),
  breaks("type renamed", pool, (r) => r.edit("store/pool.go", "ConnPool", "Pool")),
  harmless("method made a getter", cart, (r) =>
    r.edit(
      "src/cart.js",
      TOTAL,
      "export class Cart {\n  get total() {\n    return centsOf(this.items) / 100;\n  }\n}\n",
    ),
  ),
  breaks("hook renamed", session, (r) => r.edit("src/session.ts", "useSession", "useAuth")),
  harmless("a glob that looks like a comment", session, (r) =>
    r
      .edit("src/session.ts", "export interface", 'const pages = "src/*";\nexport interface')
      .edit("src/session.ts", "return user;", "return user; /* or null */"),
  ),
  breaks("column renamed", schema, (r) =>
    r.edit("db/schema.sql", "placed_at timestamptz NOT NULL", "paid_at timestamptz NOT NULL -- was placed_at"),
  ),
  harmless("column added", schema, (r) => r.edit("db/schema.sql", "id bigint", "note text,\n  id bigint")),
  breaks("deleted on a branch, merged", cart, (r) => r.onBranch(() => r.edit("src/cart.js", TOTAL, ""), "--no-ff")),
  harmless("deleted on a branch, unmerged", cart, (r) => r.onBranch(() => r.edit("src/cart.js", TOTAL, ""))),
  breaks("deleted on a branch, squashed", frame, (r) => r.onBranch(() => r.remove("src/frame.rs"), "--squash")),
  harmless("renamed on a branch, merged", frame, (r) =>
    r.onBranch(() => r.move("src/frame.rs", "src/wire/codec.rs"), "--no-ff"),
  ),
  breaks("npm major", npm, (r) => r.edit("package.json", "^4.18.2", "^5.0.1")),
  harmless("npm minor", npm, (r) => r.edit("package.json", "^4.18.2", "~4.21.0")),
  breaks("npm dependency dropped", npm, (r) => r.edit("package.json", '"express": "^4.18.2"', '"fastify": "^4.0.0"')),
  harmless("another dependency's major", npm, (r) => r.edit("package.json", "^3.22.0", "^4.0.0")),
  breaks("pip major", pip, (r) => r.edit("requirements.txt", "4.2.7", "5.0")),
  harmless("pip to pyproject", pip, (r) =>
    r.remove("requirements.txt").write("pyproject.toml", '[project]\ndependencies = ["django~=4.2", "celery"]\n'),
  ),
  breaks("pyproject major", pyproject, (r) => r.edit("pyproject.toml", ">=1.10,<2", ">=2.5")),
  harmless("pyproject to Poetry", pyproject, (r) =>
    r.write(
      "pyproject.toml",
      '[tool.poetry.dependencies]\npython = "^3.11"\npydantic = { extras = ["email"], version = "^1.10" }\n',
    ),
  ),
  breaks("Cargo major", cargo, (r) => r.edit("Cargo.toml", '"3.2"', '"4.4"')),
  harmless("Cargo table form", cargo, (r) =>
    r.edit("Cargo.toml", /clap = .*\n([\s\S]*)/g, '$1\n[dependencies.clap]\nversion = "3.2.25"\n'),
  ),
  breaks("Cargo 0.x step", axum, (r) => r.edit("Cargo.toml", "0.6.20", "0.7.1")),
  harmless("Cargo 0.x patch", axum, (r) => r.edit("Cargo.toml", "0.6.20", "0.6.21")),
  breaks("Go major", gomod, (r) => r.edit("go.mod", "v4 v4.18.1", "v5 v5.5.0")),
  harmless("Go minor", gomod, (r) => r.edit("go.mod", "v4.18.1", "v4.18.3").edit("go.mod", "1.22", "1.23")),
  breaks("gem major, in the lock file only", gems, (r) => r.edit("Gemfile.lock", "6.5.12", "7.2.0")),
  harmless("another gem's major", gems, (r) => r.edit("Gemfile", "7.1", "8.0").edit("Gemfile.lock", "7.1.2", "8.0.0")),
  breaks("Composer major", composer, (r) => r.edit("composer.json", "^10.10", "^11.0")),
  harmless("Composer range widened", composer, (r) => r.edit("composer.json", "^10.10", "^10.10|^11.0")),
  breaks("Maven major", maven, (r) => r.edit("pom.xml", "5.6.15", "6.4.1")),
  harmless("Maven version made a property", maven, (r) =>
    r.edit("pom.xml", "5.6.15.Final", "$" + "{hibernate.version}"),
  ),
];
