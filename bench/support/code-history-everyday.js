/* A third history, written without sight of the checks. Each subject gets a breaking change and a harmless one. */
import { about, breaks, harmless, json, needs } from "./code-history.js";

/** The note comes out of a session that edited its files, and the model's draft does not list them. */
const captured = (base) => ({ ...base, isCaptured: true });
const plus = (base, files) => ({ ...base, files: { ...base.files, ...files } });

const model = captured(
  about(
    "accounts/models.py",
    `from django.db import models


class Member(models.Model):
    email = models.EmailField(unique=True)
    trial_ends_at = models.DateTimeField(null=True)

    @property
    def is_trialing(self):
        return self.trial_ends_at is not None
`,
    "`Member.is_trialing` stays true after the trial, because nothing clears trial_ends_at.",
  ),
);
const handler = captured(
  about(
    "internal/api/upload.go",
    `package api

const maxUploadBytes = 8 << 20

func (s *Server) handleUpload(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxUploadBytes)
	s.store.Put(r.Context(), r.Body)
}

func (s *Server) handleHealth(w http.ResponseWriter, r *http.Request) {
	w.WriteHeader(204)
}
`,
    "Uploads over 8 MB fail silently: handleUpload wraps the body with maxUploadBytes and drops the error.",
  ),
);
const service = about(
  "src/main/java/com/acme/InvoiceService.java",
  `package com.acme;

public class InvoiceService {
    @Transactional
    public Invoice finalizeInvoice(long id) {
        Invoice invoice = repository.lock(id);
        return repository.save(invoice.closed());
    }

    public List<Invoice> overdue() {
        return repository.overdue();
    }
}
`,
  "`InvoiceService#finalizeInvoice` takes a row lock, so never call it inside a batch loop.",
);
const job = captured(
  about(
    "app/models/subscription.rb",
    `class Subscription < ApplicationRecord
  scope :lapsed, -> { where(paid_until: ..Time.current) }

  def renewable?
    card.present? && !cancelled_at
  end

  def renew!
    charge if renewable?
  end
end
`,
    "`renewable?` does not look at the card's expiry date.",
  ),
);
const component = captured(
  about(
    "src/components/DatePicker.tsx",
    `import { useState } from "react";

type Props = { weekStartsOn: number; onPick(day: Date): void };

export default function DatePicker({ weekStartsOn, onPick }: Props) {
  const [open, setOpen] = useState(false);
  return open ? <Calendar first={weekStartsOn} onPick={onPick} /> : <button onClick={() => setOpen(true)}>Don't know</button>;
}
`,
    "Pass `weekStartsOn` to `<DatePicker>` explicitly; the locale is not consulted.",
  ),
);
const cache = about(
  "src/cache.rs",
  `pub struct Lru<'a> {
    slots: Vec<&'a str>,
}

impl<'a> Lru<'a> {
    pub fn evict_oldest(&mut self) -> Option<&'a str> {
        Some(self.slots.remove(0))
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }
}
`,
  "`Lru::evict_oldest` is O(n) and panics on an empty cache.",
);
const php = about(
  "app/Http/Middleware/Tenant.php",
  `<?php

class Tenant
{
    public function handle($request, $next)
    {
        $this->resolveTenant($request->getHost());
        return $next($request);
    }

    private function resolveTenant(string $host): void
    {
        app()->instance('tenant', Account::byHost($host));
    }
}
`,
  "resolveTenant() trusts the Host header, so the proxy must set it.",
);
const elixir = about(
  "lib/feed/poller.ex",
  `defmodule Feed.Poller do
  def fetch_page(url, cursor) do
    Req.get!(url, params: [cursor: cursor])
  end

  def interval, do: 5_000
end
`,
  "`Feed.Poller.fetch_page/2` raises on a 429 and takes the supervisor down.",
);
const terraform = about(
  "infra/db.tf",
  `resource "aws_db_instance" "main" {
  engine              = "postgres"
  skip_final_snapshot = true
  instance_class      = "db.t4g.small"
}
`,
  "With `skip_final_snapshot` on, a destroy loses the data for good.",
);
const make = about(
  "Makefile",
  "build:\n\tgo build ./...\n\nregen-protos:\n\tbuf generate\n\nlint:\n\tgolangci-lint run\n",
  "Run `make regen-protos` after editing any .proto file, or the build uses stale stubs.",
);
const scripts = about(
  "package.json",
  json({ name: "web", version: "1.4.0", scripts: { test: "vitest", "db:seed": "node seed.js" } }),
  "`npm run db:seed` truncates the users table first.",
);
const schema = about(
  "prisma/schema.prisma",
  "model Order {\n  id Int @id\n  deletedAt DateTime?\n  total Int\n}\n",
  "Orders are soft-deleted, so every query must filter on `deletedAt`.",
);
const settings = captured(
  about(
    "src/config.js",
    "export const config = {\n  port: Number(process.env.PORT),\n  queueUrl: process.env.LEGACY_QUEUE_URL,\n};\n",
    "The worker starts but does nothing when LEGACY_QUEUE_URL is unset.",
  ),
);
const cpp = about(
  "engine/mesh.cpp",
  `#include "mesh.h"

void Mesh::rebuildNormals() {
  for (auto& face : faces_) face.normal = cross(face.a, face.b);
}

size_t Mesh::size() const { return faces_.size(); }
`,
  "Call `Mesh::rebuildNormals()` after scaling, or the lighting is wrong.",
);
const helper = captured(
  plus(
    about(
      "lib/text.js",
      `function slugifyTitle(title) {
  return title.toLowerCase().replace(/[^a-z0-9']+/g, "-");
}

function shorten(text) {
  return text.slice(0, 80);
}

module.exports = { slugifyTitle, shorten };
`,
      "`slugifyTitle` drops every non-Latin letter, so Russian titles collide.",
    ),
    { "CHANGELOG.md": "# Changes\n" },
  ),
);
const workflow = about(
  ".github/workflows/release.yml",
  "name: release\non:\n  push:\n    tags: ['v*']\njobs:\n  publish:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ./publish.sh\n",
  "Releases go out from the tag workflow alone; publishing from a laptop skips signing.",
);
const dart = about(
  "lib/auth_bloc.dart",
  "class AuthBloc {\n  Future<void> refreshToken() async {\n    await _api.refresh();\n  }\n\n  void signOut() => _store.clear();\n}\n",
  "Two calls of `refreshToken()` at once sign the user out.",
);
const script = captured(
  about(
    "tools/export.py",
    `import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--skip-archived", action="store_true")
parser.add_argument("--out")
run(parser.parse_args())
`,
    "Without `--skip-archived` the export takes four hours.",
  ),
);

const react = captured(
  needs(
    { "package.json": json({ dependencies: { react: "^18.2.0", "react-dom": "^18.2.0", dayjs: "^1.11.0" } }) },
    "In React 18, strict mode runs effects twice in development.",
  ),
);
const query = needs(
  { "package.json": json({ dependencies: { "@tanstack/react-query": "~4.36.1" } }) },
  "@tanstack/react-query v4 reports a disabled query as loading.",
);
const pydantic = captured(
  needs(
    {
      "pyproject.toml":
        '[project]\nname = "svc"\ndependencies = [\n  "pydantic[email]>=1.10,<2",\n  "httpx>=0.27",\n]\n',
    },
    "We are on Pydantic 1.10, where a validator is skipped for a default value.",
  ),
);
const gomod = needs(
  { "go.mod": "module acme.dev/svc\n\ngo 1.22\n\nrequire (\n\tgithub.com/jackc/pgx/v4 v4.18.1\n)\n" },
  "pgx v4 caches prepared statements, which breaks behind PgBouncer.",
);
const cargo = needs(
  {
    "Cargo.toml":
      '[package]\nname = "cli"\nversion = "0.3.0"\n\n[dependencies]\nclap = { version = "3.2", features = ["derive"] }\n',
  },
  "clap 3.2 takes -h for itself, so the host flag has no short form.",
);
const rails = needs(
  { Gemfile: 'source "https://rubygems.org"\n\ngem "rails", "~> 6.1.7"\ngem "puma", "~> 5.0"\n' },
  "Rails 6.1 does not load records asynchronously, so the dashboard queries run in turn.",
);
const boot = needs(
  {
    "pom.xml":
      "<project>\n  <parent>\n    <groupId>org.springframework.boot</groupId>\n    <artifactId>spring-boot-starter-parent</artifactId>\n    <version>2.7.18</version>\n  </parent>\n</project>\n",
  },
  "Spring Boot 2.7 still uses the javax packages, so jakarta imports are ignored.",
);

export const EVERYDAY_CHANGES = [
  breaks("property replaced by a status field", model, (r) =>
    r.edit("accounts/models.py", /\n {4}@property[\s\S]*/g, "    status = models.CharField(max_length=9)\n"),
  ),
  harmless("models.py becomes a package", model, (r) =>
    r
      .move("accounts/models.py", "accounts/models/member.py")
      .write("accounts/models/__init__.py", "from .member import Member\n"),
  ),
  breaks("Go constant replaced by a setting", handler, (r) =>
    r
      .edit("internal/api/upload.go", "const maxUploadBytes = 8 << 20\n\n", "")
      .edit("internal/api/upload.go", "maxUploadBytes", "s.cfg.BodyLimit"),
  ),
  harmless("Go constant moved within its package", handler, (r) =>
    r
      .edit("internal/api/upload.go", "const maxUploadBytes = 8 << 20\n\n", "")
      .write("internal/api/limits.go", "package api\n\nconst maxUploadBytes = 8 << 20\n"),
  ),
  breaks("Java method renamed", service, (r) =>
    r.edit("src/main/java/com/acme/InvoiceService.java", "finalizeInvoice", "close"),
  ),
  harmless("Java class moved to another package", service, (r) =>
    r
      .edit("src/main/java/com/acme/InvoiceService.java", "package com.acme;", "package com.acme.billing;")
      .move("src/main/java/com/acme/InvoiceService.java", "src/main/java/com/acme/billing/InvoiceService.java"),
  ),
  breaks("Ruby predicate inlined", job, (r) =>
    r
      .edit("app/models/subscription.rb", / {2}def renewable\?[\s\S]*?end\n\n/g, "")
      .edit("app/models/subscription.rb", "renewable?", "card&.valid?"),
  ),
  harmless("Ruby predicate moved to a concern", job, (r) =>
    r
      .edit("app/models/subscription.rb", / {2}def renewable\?[\s\S]*?end\n\n/g, "  include Renewal\n\n")
      .write("app/models/concerns/renewal.rb", "module Renewal\n  def renewable?\n    card.present?\n  end\nend\n"),
  ),
  breaks("React prop dropped", component, (r) =>
    r
      .edit("src/components/DatePicker.tsx", "weekStartsOn: number; ", "")
      .edit("src/components/DatePicker.tsx", "weekStartsOn, ", "")
      .edit("src/components/DatePicker.tsx", "{weekStartsOn}", "{locale.firstDay}"),
  ),
  harmless("component gets a folder and a memo", component, (r) =>
    r
      .edit("src/components/DatePicker.tsx", "export default function DatePicker(", "const DatePicker = memo((")
      .edit("src/components/DatePicker.tsx", "}: Props) {", "}: Props) => {")
      .edit("src/components/DatePicker.tsx", /}\n$/g, "});\n\nexport default DatePicker;\n")
      .move("src/components/DatePicker.tsx", "src/components/date-picker/index.tsx"),
  ),
  breaks("Rust cache replaced by a crate", cache, (r) => r.write("src/cache.rs", "pub use lru::LruCache as Lru;\n")),
  harmless("Rust module becomes a folder", cache, (r) =>
    r
      .edit("src/cache.rs", "pub fn evict", "#[inline]\n    pub(crate) fn evict")
      .move("src/cache.rs", "src/cache/mod.rs"),
  ),
  breaks("PHP middleware deleted in a merged branch", php, (r) =>
    r.onBranch(() => r.remove("app/Http/Middleware/Tenant.php"), "--no-ff"),
  ),
  harmless("PHP middleware deleted in an open branch", php, (r) =>
    r.onBranch(() => r.remove("app/Http/Middleware/Tenant.php")),
  ),
  breaks("Elixir function renamed, old name in the doc", elixir, (r) =>
    r.edit("lib/feed/poller.ex", "  def fetch_page(", '  @doc """\n  Replaces fetch_page/2.\n  """\n  def stream('),
  ),
  harmless("Elixir function gets a spec and a guard", elixir, (r) =>
    r.edit(
      "lib/feed/poller.ex",
      "  def fetch_page(url, cursor) do",
      "  @spec fetch_page(binary, term) :: map\n  def fetch_page(url, cursor) when is_binary(url) do",
    ),
  ),
  breaks("Terraform argument commented out", terraform, (r) => r.edit("infra/db.tf", "  skip_final", "  # skip_final")),
  harmless("Terraform files merged", terraform, (r) =>
    r
      .write(
        "infra/main.tf",
        `${[1, 2, 3, 4, 5, 6].map((n) => `resource "aws_subnet" "zone_${n}" {\n  cidr_block = "10.0.${n}.0/24"\n}\n`).join("\n")}\n${terraform.files["infra/db.tf"]}`,
      )
      .remove("infra/db.tf"),
  ),
  breaks("make target renamed", make, (r) => r.edit("Makefile", "regen-protos", "generate")),
  harmless("make targets declared phony", make, (r) =>
    r.edit("Makefile", "regen-protos:", ".PHONY: build lint\nregen-protos: tools ## Regenerate stubs"),
  ),
  breaks("npm script removed", scripts, (r) =>
    r.write("package.json", json({ name: "web", version: "1.4.0", scripts: { test: "vitest" } })),
  ),
  harmless("the package's own major release", scripts, (r) => r.edit("package.json", "1.4.0", "2.0.0")),
  breaks("Prisma field dropped, named in the migration", schema, (r) =>
    r
      .edit("prisma/schema.prisma", "  deletedAt DateTime?\n", "")
      .write("prisma/migrations/0007/migration.sql", 'ALTER TABLE "Order" DROP COLUMN "deletedAt";\n'),
  ),
  harmless("Prisma schema aligned and indexed", schema, (r) =>
    r.write(
      "prisma/schema.prisma",
      "model Order {\n  id        Int       @id\n  deletedAt DateTime?\n  total     Int\n\n  @@index([deletedAt])\n}\n",
    ),
  ),
  breaks("environment variable renamed", settings, (r) => r.edit("src/config.js", "LEGACY_QUEUE_URL", "QUEUE_URL")),
  harmless("config ported to TypeScript and a schema", settings, (r) =>
    r
      .remove("src/config.js")
      .write(
        "src/config.ts",
        'import { z } from "zod";\n\nconst Env = z.object({ PORT: z.coerce.number(), LEGACY_QUEUE_URL: z.string().optional() });\nexport const env = Env.parse(process.env);\n',
      ),
  ),
  breaks("C++ method removed, then the folder renamed", cpp, (r) =>
    r
      .edit("engine/mesh.cpp", /void Mesh::rebuildNormals[\s\S]*?\n}\n/g, "")
      .commit()
      .move("engine", "render"),
  ),
  harmless("C++ file through clang-format, with CRLF", cpp, (r) =>
    r
      .edit("engine/mesh.cpp", "void Mesh::rebuildNormals() {", "void\nMesh::rebuildNormals ()\n{")
      .edit("engine/mesh.cpp", "\n", "\r\n"),
  ),
  breaks("helper replaced by a library, named in the changelog", helper, (r) =>
    r
      .edit("lib/text.js", /function slugifyTitle[\s\S]*?\n}\n\n/g, "")
      .edit("lib/text.js", "slugifyTitle, ", "")
      .write("CHANGELOG.md", "# Changes\n\n- Removed `slugifyTitle()`; use the slug package.\n"),
  ),
  harmless("CommonJS to ES modules", helper, (r) =>
    r
      .edit("lib/text.js", /function (\w+)\((\w+)\) {/g, "export const $1 = ($2) => {")
      .edit("lib/text.js", /\nmodule.exports.*\n/g, "")
      .move("lib/text.js", "lib/text.mjs"),
  ),
  breaks("workflow deleted", workflow, (r) => r.remove(".github/workflows/release.yml")),
  harmless("workflow deleted, then the commit reverted", workflow, (r) => {
    r.remove(".github/workflows/release.yml").commit();
    r.git("revert", "--no-commit", "HEAD");
  }),
  breaks("Dart method removed in a squashed branch", dart, (r) =>
    r.onBranch(() => r.edit("lib/auth_bloc.dart", / {2}Future<void> refreshToken[\s\S]*?}\n\n/g, ""), "--squash"),
  ),
  harmless("Dart neighbour removed", dart, (r) => r.edit("lib/auth_bloc.dart", /\n {2}void signOut.*\n/g, "")),
  breaks("command-line flag removed", script, (r) => r.edit("tools/export.py", /.*--skip-archived.*\n/g, "")),
  harmless("argparse to click", script, (r) =>
    r.write(
      "tools/export.py",
      "import click\n\n\n@click.command()\n@click.option('--skip-archived', is_flag=True)\n@click.option('--out')\ndef main(**options):\n    run(options)\n",
    ),
  ),
  breaks("React 19", react, (r) => r.edit("package.json", "^18.2.0", "^19.0.0")),
  harmless("React pinned, another package's major", react, (r) =>
    r.edit("package.json", "^18.2.0", "18.3.1").edit("package.json", "^1.11.0", "^2.0.0"),
  ),
  breaks("scoped package's major", query, (r) => r.edit("package.json", "~4.36.1", "^5.51.0")),
  harmless("version moved to a pnpm catalog", query, (r) =>
    r
      .edit("package.json", "~4.36.1", "catalog:")
      .write("pnpm-workspace.yaml", 'catalog:\n  "@tanstack/react-query": ~4.36.1\n'),
  ),
  breaks("Pydantic 2", pydantic, (r) => r.edit("pyproject.toml", ">=1.10,<2", ">=2.7")),
  harmless("pyproject ported to Poetry", pydantic, (r) =>
    r.write(
      "pyproject.toml",
      '[tool.poetry]\nname = "svc"\n\n[tool.poetry.dependencies]\npython = "^3.11"\npydantic = { extras = ["email"], version = "^1.10.13" }\n',
    ),
  ),
  breaks("Go module's major path", gomod, (r) => r.edit("go.mod", "v4 v4.18.1", "v5 v5.6.0")),
  harmless("Go toolchain and a patch", gomod, (r) =>
    r.edit("go.mod", "go 1.22", "go 1.23.1").edit("go.mod", "18.1", "18.3"),
  ),
  breaks("clap 4", cargo, (r) => r.edit("Cargo.toml", '"3.2"', '"4.5"')),
  harmless("crate joins a workspace", cargo, (r) =>
    r
      .edit("Cargo.toml", /clap = .*/g, "clap.workspace = true")
      .move("Cargo.toml", "crates/cli/Cargo.toml")
      .write("Cargo.toml", '[workspace]\nmembers = ["crates/*"]\n\n[workspace.dependencies]\nclap = "3.2.25"\n'),
  ),
  breaks("Rails 7", rails, (r) => r.edit("Gemfile", "~> 6.1.7", "~> 7.1")),
  harmless("Gemfile in single quotes, puma's major", rails, (r) =>
    r.edit("Gemfile", '"', "'").edit("Gemfile", "5.0", "6.4"),
  ),
  breaks("Spring Boot 3", boot, (r) => r.edit("pom.xml", "2.7.18", "3.3.1")),
  harmless("Maven to Gradle", boot, (r) =>
    r.remove("pom.xml").write("build.gradle.kts", 'plugins {\n  id("org.springframework.boot") version "2.7.18"\n}\n'),
  ),
];
