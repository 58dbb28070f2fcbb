// A held-out history of 60 ordinary changes: model-labelled from the specification, written without sight of the checks.

/** The note is about `path`, which holds `text`. `more` holds other files; the note also lists those in `also`. */
const labelled =
  (breaks) =>
  (name, { path, text, more = {}, also = [], body, change, ...rest }) => ({
    name,
    breaks,
    files: { [path]: text, ...more },
    note: { body, files: [path, ...also] },
    change: (area) => change(area, path),
    ...rest,
  });
const breaking = labelled(true);
const harmless = labelled(false);

const packageJson = (name, dependencies, devDependencies = { typescript: "^5.4.5" }) => ({
  "package.json": `${JSON.stringify({ name, version: "1.0.0", private: true, dependencies, devDependencies }, null, 2)}\n`,
});
const pyproject = (name, ...dependencies) => ({
  "pyproject.toml": `[project]\nname = "${name}"\nversion = "0.4.0"\nrequires-python = ">=3.11"\ndependencies = [\n${dependencies.map((line) => `    "${line}",\n`).join("")}]\n\n[tool.ruff]\nline-length = 100\n`,
});
const requirements = (...lines) => ({ "requirements.txt": `${lines.join("\n")}\n` });
const goMod = (name, ...lines) => ({
  "go.mod": `module example.com/${name}\n\ngo 1.22\n\nrequire (\n\t${lines.join("\n\t")}\n)\n`,
});
const cargoToml = (name, ...lines) => ({
  "Cargo.toml": `[package]\nname = "${name}"\nversion = "0.3.1"\nedition = "2021"\n\n[dependencies]\n${lines.join("\n")}\n`,
});
const gemfile = (...lines) => ({ Gemfile: `source "https://rubygems.org"\n\nruby "3.2.2"\n\n${lines.join("\n")}\n` });

export const HELD_OUT_CHANGES = [
  breaking("TypeScript: function renamed with its caller", {
    path: "src/auth/session.ts",
    text: 'import { api } from "../api";\n\nlet pending: Promise<string> | null = null;\n\nexport function refreshAccessToken(): Promise<string> {\n  pending ??= api\n    .post("/auth/refresh")\n    .then((response) => response.data.token)\n    .finally(() => {\n      pending = null;\n    });\n  return pending;\n}\n',
    more: {
      "src/auth/retry.ts":
        'import { refreshAccessToken } from "./session";\n\nexport async function onUnauthorized(send: (token: string) => Promise<Response>) {\n  return send(await refreshAccessToken());\n}\n',
    },
    body: "Refresh tokens are single use. Always go through `refreshAccessToken()`, which shares one request between callers; two parallel refreshes log the user out.",
    change: (area, path) =>
      area
        .edit(path, "refreshAccessToken", "renewSession")
        .edit("src/auth/retry.ts", "refreshAccessToken", "renewSession"),
  }),
  harmless("TypeScript: bug fixed in a neighbouring function", {
    path: "src/cart/totals.ts",
    text: 'import type { Line } from "./types";\n\nexport function subtotalCents(lines: Line[]): number {\n  return lines.reduce((sum, line) => sum + line.unitCents * line.quantity, 0);\n}\n\nexport function applyCoupon(cents: number, percent: number): number {\n  return Math.floor((cents * (100 - percent)) / 100);\n}\n\nexport function shippingCents(cents: number): number {\n  return cents > 5000 ? 0 : 499;\n}\n',
    body: "`applyCoupon` rounds down on purpose, to match the invoices from finance. Call it once on the result of `subtotalCents`, never per line.",
    change: (area, path) => area.edit(path, "cents > 5000", "cents >= 5000"),
  }),
  breaking("Python: helper replaced by the standard library", {
    path: "ingest/timestamps.py",
    text: 'from datetime import datetime, timezone\n\n\ndef parse_zulu(value):\n    return datetime.fromisoformat(value.replace("Z", "+00:00"))\n\n\ndef event_time(event):\n    raw = event.get("occurred_at")\n    if raw is None:\n        return datetime.now(timezone.utc)\n    return parse_zulu(raw)\n',
    body: "Vendor events end in a Z suffix that fromisoformat rejects, so their timestamps have to go through parse_zulu.",
    isCaptured: true,
    change: (area, path) =>
      area.edit(path, /def parse_zulu.*\n.*\n\n\n/g, "").edit(path, "parse_zulu(raw)", "datetime.fromisoformat(raw)"),
  }),
  harmless("Python: package moved to a src layout", {
    path: "ledger/rounding.py",
    text: 'from decimal import ROUND_HALF_EVEN, Decimal\n\nCENT = Decimal("0.01")\n\n\ndef quantize_amount(amount):\n    return Decimal(amount).quantize(CENT, rounding=ROUND_HALF_EVEN)\n\n\ndef split_evenly(amount, parts):\n    share = quantize_amount(amount / parts)\n    return [share] * (parts - 1) + [amount - share * (parts - 1)]\n',
    more: { "ledger/__init__.py": '"""Double-entry bookkeeping."""\n' },
    body: "`split_evenly` in ledger/rounding.py puts the remainder on the last instalment. Tests must not assume that all shares are equal.",
    change: (area) => area.move("ledger", "src/ledger"),
  }),
  breaking("npm: Express 4 to 5", {
    path: "src/routes/orders.js",
    text: 'const express = require("express");\nconst { findOrder } = require("../store");\n\nconst router = express.Router();\n\nrouter.get("/:id", async (req, res, next) => {\n  try {\n    res.json(await findOrder(req.params.id));\n  } catch (error) {\n    next(error);\n  }\n});\n\nmodule.exports = router;\n',
    more: packageJson("orders-api", { cors: "^2.8.5", express: "^4.19.2" }),
    body: "Express 4 does not catch rejected promises in handlers. Every async route needs its own try/catch, or the request hangs.",
    change: (area) => area.edit("package.json", "^4.19.2", "^5.1.0"),
  }),
  harmless("npm: minor bump of the dependency named", {
    path: "src/forms/signup.ts",
    text: 'import { z } from "zod";\n\nexport const signupSchema = z\n  .object({\n    email: z.string().email(),\n    password: z.string().min(12),\n    confirm: z.string(),\n  })\n  .refine((form) => form.password === form.confirm, { path: ["confirm"] });\n\nexport type Signup = z.infer<typeof signupSchema>;\n',
    more: packageJson("signup-web", { "react-hook-form": "^7.51.0", zod: "^3.22.4" }),
    body: "In zod 3.22 a refined object cannot be extended, so `signupSchema` has no `.extend()`. Build variants from the inner object.",
    change: (area) => area.edit("package.json", "^3.22.4", "^3.24.1"),
  }),
  breaking("shell: deploy script deleted for a workflow", {
    path: "scripts/deploy-staging.sh",
    text: '#!/usr/bin/env bash\nset -euo pipefail\n\ncd "$(dirname "$0")/.."\nrevision=$(git rev-parse --short HEAD)\n\nnpm ci\nnpm run build\nrsync -az --delete dist/ "$STAGING_HOST:/srv/app/$revision/"\nssh "$STAGING_HOST" "ln -sfn /srv/app/$revision /srv/app/current"\necho "Deployed $revision"\n',
    body: "The staging deploy script builds from the working tree, so uncommitted edits get shipped. Stash before running it.",
    change: (area, path) =>
      area
        .remove(path)
        .write(
          ".github/workflows/staging.yml",
          "name: Staging\non:\n  push:\n    branches: [main]\njobs:\n  deploy:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v4\n      - run: flyctl deploy --remote-only\n",
        ),
  }),
  harmless("Go: error wrapping added", {
    path: "internal/store/leases.go",
    text: 'package store\n\nimport (\n\t"context"\n\t"database/sql"\n)\n\nfunc AcquireLease(ctx context.Context, tx *sql.Tx, key int64) error {\n\t_, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", key)\n\tif err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}\n',
    body: "AcquireLease takes a transaction-scoped lock because PgBouncer hands session locks to other clients between transactions.",
    isCaptured: true,
    change: (area, path) =>
      area
        .edit(path, "return err", 'return fmt.Errorf("lease %d: %w", key, err)')
        .edit(path, '"database/sql"', '"database/sql"\n\t"fmt"'),
  }),
  breaking("Go: constructor replaced", {
    path: "internal/geo/client.go",
    text: 'package geo\n\nimport (\n\t"net/http"\n\t"time"\n)\n\ntype Client struct {\n\thttp *http.Client\n}\n\nfunc NewClientWithTimeout(d time.Duration) *Client {\n\treturn &Client{http: &http.Client{Timeout: d}}\n}\n',
    body: "Batch geocoding takes up to 40 seconds. Build the client with NewClientWithTimeout and give it at least a minute.",
    change: (area, path) =>
      area
        .edit(
          path,
          "func NewClientWithTimeout(d time.Duration)",
          "type Config struct {\n\tTimeout time.Duration\n}\n\nfunc New(cfg Config)",
        )
        .edit(path, "Timeout: d", "Timeout: cfg.Timeout"),
  }),
  harmless("JavaScript: Prettier run", {
    path: "lib/slug.js",
    text: "const RESERVED_SLUGS = new Set(['admin', 'api', 'new'])\n\nfunction toSlug (title) {\n    const slug = title\n        .normalize('NFKD')\n        .toLowerCase()\n        .replace(/[^a-z0-9]+/g, '-')\n    return RESERVED_SLUGS.has(slug) ? slug + '-1' : slug\n}\n\nmodule.exports = { toSlug }\n",
    body: "Add every new top-level route to `RESERVED_SLUGS`, or `toSlug` can give a page an address that the router shadows.",
    change: (area, path) =>
      area
        .edit(path, "'", '"')
        .edit(path, "    ", "  ")
        .edit(path, "toSlug (", "toSlug(")
        .edit(path, /(\]\)|"-"\)|: slug|toSlug \})$/gm, "$1;"),
  }),
  breaking("React: hook deleted for a library", {
    path: "src/hooks/usePolling.ts",
    text: 'import { useEffect, useRef } from "react";\n\nexport function usePolling(callback: () => void, everyMs: number) {\n  const latest = useRef(callback);\n  latest.current = callback;\n\n  useEffect(() => {\n    const timer = setInterval(() => latest.current(), everyMs);\n    return () => clearInterval(timer);\n  }, [everyMs]);\n}\n',
    body: "usePolling keeps firing in background tabs, so callers must check the page visibility themselves before they fetch.",
    isCaptured: true,
    change: (area, path) =>
      area
        .remove(path)
        .write(
          "src/queries/builds.ts",
          'import useSWR from "swr";\n\nexport const useBuilds = () => useSWR("/api/builds", { refreshInterval: 5000 });\n',
        ),
  }),
  harmless("React: component converted to TypeScript", {
    path: "src/components/Avatar.jsx",
    text: 'import { useState } from "react";\n\nexport function Avatar({ url, initials }) {\n  const [hasFailed, setHasFailed] = useState(false);\n  if (!url || hasFailed) {\n    return <span className="avatar avatar--text">{initials}</span>;\n  }\n  return (\n    <img className="avatar" src={url} alt="" referrerPolicy="no-referrer" onError={() => setHasFailed(true)} />\n  );\n}\n',
    body: "Google profile pictures answer 403 when a referrer is sent. Keep `referrerPolicy` on the image in `Avatar`.",
    change: (area, path) =>
      area
        .edit(path, "export function", "type Props = { url?: string; initials: string };\n\nexport function")
        .edit(path, "initials })", "initials }: Props)")
        .move(path, "src/components/Avatar.tsx"),
  }),
  breaking("pyproject: pydantic 1 to 2", {
    path: "app/schemas.py",
    text: 'from pydantic import BaseModel\n\n\nclass ShipmentIn(BaseModel):\n    reference: str\n    postcode: str\n    weight_grams: int\n\n\nclass ShipmentOut(ShipmentIn):\n    id: int\n    carrier: str = "dhl"\n',
    more: pyproject("shipping", "fastapi>=0.103", "pydantic>=1.10,<2", "uvicorn>=0.23"),
    body: "pydantic 1.10 silently turns numbers into strings, so a numeric postcode passes `ShipmentIn` with its leading zero already lost.",
    change: (area) => area.edit("pyproject.toml", "pydantic>=1.10,<2", "pydantic>=2.7,<3"),
  }),
  harmless("requirements: Django security patch", {
    path: "accounts/signals.py",
    text: "from django.db import transaction\nfrom django.db.models.signals import post_save\nfrom django.dispatch import receiver\n\nfrom .models import Member\nfrom .tasks import send_welcome\n\n\n@receiver(post_save, sender=Member)\ndef queue_welcome(sender, instance, created, **kwargs):\n    if created:\n        transaction.on_commit(lambda: send_welcome.delay(instance.pk))\n",
    more: requirements("Django==4.2.11", "gunicorn==21.2.0", "psycopg==3.1.18"),
    body: "On Django 4.2 a TestCase never runs on_commit callbacks, so tests of queue_welcome have to capture and execute them.",
    isCaptured: true,
    change: (area) => area.edit("requirements.txt", "4.2.11", "4.2.16"),
  }),
  breaking("Python: class renamed", {
    path: "search/indexer.py",
    text: "class BulkIndexer:\n    def __init__(self, client, size=500):\n        self.client = client\n        self.size = size\n        self.rows = []\n\n    def add(self, row):\n        self.rows.append(row)\n        if len(self.rows) >= self.size:\n            self.flush()\n\n    def flush(self):\n        self.client.bulk(self.rows)\n        self.rows = []\n",
    body: "`BulkIndexer` does not send its last partial batch by itself. Call `flush()` at the end of every job.",
    change: (area, path) => area.edit(path, "BulkIndexer", "DocumentWriter"),
  }),
  harmless("Python: type hints and a docstring added", {
    path: "crawler/backoff.py",
    text: "import random\n\nMAX_DELAY_SECONDS = 120\n\n\ndef next_delay(attempt, retry_after=None):\n    if retry_after is not None:\n        return retry_after\n    ceiling = min(MAX_DELAY_SECONDS, 2**attempt)\n    return random.uniform(0, ceiling)\n",
    body: "next_delay lets retry_after exceed MAX_DELAY_SECONDS deliberately: the partner bans clients that come back early.",
    change: (area, path) =>
      area.edit(
        path,
        "(attempt, retry_after=None):",
        '(attempt: int, retry_after: float | None = None) -> float:\n    """Seconds to wait, with full jitter."""',
      ),
  }),
  breaking("TypeScript: feature flag cleaned up", {
    path: "src/flags.ts",
    text: "export const flags = {\n  darkMode: true,\n  useLegacyCheckout: false,\n  bulkInvites: true,\n};\n\nexport type Flag = keyof typeof flags;\n\nexport function isEnabled(flag: Flag, overrides: Partial<typeof flags> = {}) {\n  return overrides[flag] ?? flags[flag];\n}\n",
    body: "Gift cards only work in the old checkout. Turn on `useLegacyCheckout` to reproduce any gift card bug.",
    change: (area, path) => area.edit(path, "  useLegacyCheckout: false,\n", ""),
  }),
  harmless("TypeScript: rename on an unmerged branch", {
    path: "src/upload/chunks.ts",
    text: "const PART_BYTES = 5 * 1024 * 1024;\n\nexport function sliceIntoParts(file: Blob): Blob[] {\n  const parts: Blob[] = [];\n  for (let start = 0; start < file.size; start += PART_BYTES) {\n    parts.push(file.slice(start, start + PART_BYTES));\n  }\n  return parts;\n}\n\nexport const isMultipart = (file: Blob) => file.size > PART_BYTES;\n",
    body: "S3 rejects parts under 5 MiB except the last, so `sliceIntoParts` must never get a smaller `PART_BYTES`.",
    change: (area, path) => area.onBranch(() => area.edit(path, "sliceIntoParts", "chunkFile")),
  }),
  breaking("Ruby: scope renamed", {
    path: "app/models/subscription.rb",
    text: 'class Subscription < ApplicationRecord\n  belongs_to :account\n\n  scope :due_for_renewal, -> { where(paused: false).where("renews_on <= ?", Date.current) }\n\n  validates :plan, presence: true\n\n  def renew!\n    update!(renews_on: renews_on.next_month)\n  end\nend\n',
    body: "The due_for_renewal scope leaves out paused subscriptions, which is why the billing report shows fewer rows than the dashboard.",
    isCaptured: true,
    change: (area, path) => area.edit(path, "due_for_renewal", "billable"),
  }),
  harmless("Ruby: method added to a job", {
    path: "app/jobs/payout_job.rb",
    text: 'class PayoutJob < ApplicationJob\n  queue_as :payments\n\n  def perform(payout)\n    Gateway.transfer(payout.amount, key: idempotency_key(payout))\n  end\n\n  private\n\n  def idempotency_key(payout)\n    "payout-" + payout.id.to_s\n  end\nend\n',
    body: "`PayoutJob#idempotency_key` must depend only on the payout id. With a timestamp in it, retries paid sellers twice.",
    change: (area, path) =>
      area
        .edit(path, "key(payout))\n", "key(payout))\n    notify_seller(payout)\n")
        .edit(
          path,
          "  private\n",
          "  private\n\n  def notify_seller(payout)\n    SellerMailer.paid(payout).deliver_later\n  end\n",
        ),
  }),
  breaking("Rust: enum variant removed", {
    path: "src/error.rs",
    text: 'use thiserror::Error;\n\n#[derive(Debug, Error)]\npub enum SyncError {\n    #[error("cursor expired")]\n    StaleCursor,\n    #[error("rate limited for {0}s")]\n    Throttled(u64),\n    #[error(transparent)]\n    Io(#[from] std::io::Error),\n}\n',
    body: "Never retry on `SyncError::StaleCursor`. Drop the saved position and start a full sync instead.",
    change: (area, path) => area.edit(path, '    #[error("cursor expired")]\n    StaleCursor,\n', ""),
  }),
  harmless("Rust: module file becomes a folder", {
    path: "src/frame.rs",
    text: "pub const HEADER_LEN: usize = 4;\n\npub fn decode_frame(buf: &[u8]) -> Option<&[u8]> {\n    let header: [u8; HEADER_LEN] = buf.get(..HEADER_LEN)?.try_into().ok()?;\n    let len = u32::from_be_bytes(header) as usize;\n    buf.get(HEADER_LEN..HEADER_LEN + len)\n}\n\npub fn is_heartbeat(frame: &[u8]) -> bool {\n    frame.is_empty()\n}\n",
    body: "When `decode_frame` returns None the frame is incomplete, not corrupt. Keep the buffer and read more.",
    change: (area, path) =>
      area
        .edit(path, "pub const", "pub mod checksum;\n\npub const")
        .move(path, "src/frame/mod.rs")
        .write(
          "src/frame/checksum.rs",
          "pub fn xor(bytes: &[u8]) -> u8 {\n    bytes.iter().fold(0, |sum, byte| sum ^ byte)\n}\n",
        ),
  }),
  breaking("JavaScript: webpack config replaced by Vite", {
    path: "webpack.config.js",
    text: 'const path = require("path");\n\nmodule.exports = {\n  entry: "./src/index.js",\n  output: { path: path.resolve(__dirname, "build"), publicPath: "/" },\n  devServer: { historyApiFallback: true, port: 3000 },\n  module: {\n    rules: [{ test: /\\.jsx?$/, exclude: /node_modules/, use: "babel-loader" }],\n  },\n};\n',
    body: "Deep links 404 in development unless `historyApiFallback` is on and `publicPath` is the root.",
    change: (area, path) =>
      area
        .remove(path)
        .write(
          "vite.config.js",
          'import { defineConfig } from "vite";\n\nexport default defineConfig({\n  server: { port: 3000 },\n  build: { outDir: "build" },\n});\n',
        ),
  }),
  harmless("npm: major bump of a dependency not mentioned", {
    path: "src/http/client.ts",
    text: 'import axios from "axios";\n\nexport const catalogClient = axios.create({\n  baseURL: "/catalog",\n  timeout: 8000,\n  paramsSerializer: { indexes: null },\n});\n\nexport async function listProducts(tags: string[]) {\n  return (await catalogClient.get("/products", { params: { tags } })).data;\n}\n',
    more: packageJson("catalog-web", { axios: "^1.6.8" }, { prettier: "^2.8.8" }),
    also: ["package.json"],
    body: "axios 1.x puts brackets on array parameters and the catalog service ignores those. `paramsSerializer` on `catalogClient` turns that off.",
    change: (area) => area.edit("package.json", "^2.8.8", "^3.3.2"),
  }),
  breaking("Java: method renamed in a squash merge", {
    path: "src/main/java/com/acme/stock/StockService.java",
    text: "package com.acme.stock;\n\npublic class StockService {\n    private final StockRepository repository;\n\n    public StockService(StockRepository repository) {\n        this.repository = repository;\n    }\n\n    public void reserveItems(String sku, int count) {\n        repository.lock(sku).decrease(count);\n    }\n}\n",
    body: "StockService.reserveItems locks the row. Call it in SKU order when an order has several lines, or two orders deadlock.",
    change: (area, path) => area.onBranch(() => area.edit(path, "reserveItems", "placeHold"), "--squash"),
  }),
  harmless("Java: class moved to another package", {
    path: "src/main/java/com/acme/util/IbanMasker.java",
    text: 'package com.acme.util;\n\npublic final class IbanMasker {\n    private IbanMasker() {}\n\n    public static String maskForLogs(String iban) {\n        String compact = iban.replace(" ", "");\n        return compact.substring(0, 2) + "****" + compact.substring(compact.length() - 4);\n    }\n}\n',
    body: "Account numbers must pass through IbanMasker.maskForLogs before they are logged, because logs are shipped to a third party.",
    isCaptured: true,
    change: (area, path) =>
      area.edit(path, "com.acme.util", "com.acme.privacy").move(path, "src/main/java/com/acme/privacy/IbanMasker.java"),
  }),
  breaking("Python: environment variable renamed", {
    path: "config/settings.py",
    text: 'import os\n\nDEBUG = os.environ.get("DEBUG") == "1"\nTIME_ZONE = "UTC"\n\nCACHES = {\n    "default": {\n        "BACKEND": "django.core.cache.backends.redis.RedisCache",\n        "LOCATION": os.environ["REDIS_CACHE_URL"],\n    }\n}\n',
    body: "Even collectstatic fails without REDIS_CACHE_URL, since settings read it on import. The image build sets a dummy value.",
    change: (area, path) => area.edit(path, "REDIS_CACHE_URL", "CACHE_DSN"),
  }),
  harmless("YAML: service added to the compose file", {
    path: "docker-compose.yml",
    text: 'services:\n  db:\n    image: postgres:16\n    shm_size: 1gb\n    environment:\n      POSTGRES_DB: app\n    ports:\n      - "5433:5432"\n  web:\n    build: .\n    depends_on:\n      - db\n',
    body: "Parallel queries fail with 'could not resize shared memory segment' under the Docker default. That is what `shm_size` on the db service is for.",
    change: (area, path) =>
      area.edit(path, "  web:\n", '  mail:\n    image: axllent/mailpit\n    ports:\n      - "8025:8025"\n  web:\n'),
  }),
  breaking("npm: React 18 to 19", {
    path: "src/ui/TextField.tsx",
    text: 'import { forwardRef } from "react";\n\ntype Props = { label: string; name: string };\n\nexport const TextField = forwardRef<HTMLInputElement, Props>(({ label, name }, ref) => (\n  <label className="field">\n    <span>{label}</span>\n    <input ref={ref} name={name} />\n  </label>\n));\n',
    more: packageJson("design-kit", { clsx: "^2.1.0", react: "^18.2.0", "react-dom": "^18.2.0" }),
    body: "React 18 does not pass ref as a prop, so TextField needs forwardRef for the form to focus the first invalid input.",
    isCaptured: true,
    change: (area) => area.edit("package.json", "^18.2.0", "^19.0.0"),
  }),
  harmless("TypeScript: locals and parameters renamed", {
    path: "src/table/sort.ts",
    text: 'const collator = new Intl.Collator("en", { numeric: true });\n\nexport function sortByLabel<T extends { label: string }>(arr: T[], desc = false): T[] {\n  const tmp = [...arr];\n  tmp.sort((a, b) => collator.compare(a.label, b.label));\n  if (desc) {\n    tmp.reverse();\n  }\n  return tmp;\n}\n',
    body: "sortByLabel copies its input first because the rows from the store are frozen and sorting them in place throws.",
    isCaptured: true,
    change: (area, path) => area.edit(path, /\btmp\b/g, "sorted").edit(path, /\barr\b/g, "items"),
  }),
  breaking("C#: method replaced by an async one", {
    path: "Reports/ReportExporter.cs",
    text: "namespace Acme.Reports;\n\npublic class ReportExporter\n{\n    private readonly IRenderer _renderer;\n\n    public ReportExporter(IRenderer renderer) => _renderer = renderer;\n\n    public byte[] ExportPdf(Report report)\n    {\n        return _renderer.RenderAsync(report).Result;\n    }\n}\n",
    body: "`ExportPdf` blocks on the renderer and starves the thread pool under load. Only call it from the background worker.",
    change: (area, path) =>
      area
        .edit(path, "byte[] ExportPdf(", "async Task<byte[]> ExportPdfAsync(")
        .edit(path, "_renderer.RenderAsync(report).Result", "await _renderer.RenderAsync(report)"),
  }),
  harmless("C#: file-scoped namespace", {
    path: "Data/TenantFilter.cs",
    text: "using System.Linq;\n\nnamespace Acme.Data\n{\n    public static class TenantFilter\n    {\n        public static IQueryable<T> ForTenant<T>(this IQueryable<T> query, int id) where T : IOwned\n        {\n            return query.Where(row => row.TenantId == id);\n        }\n    }\n}\n",
    body: "There is no global query filter. Every query on an `IOwned` entity has to call `ForTenant`.",
    change: (area, path) =>
      area.edit(path, "Acme.Data\n{\n", "Acme.Data;\n\n").edit(path, /^\}\n/gm, "").edit(path, /^ {4}/gm, ""),
  }),
  breaking("TypeScript: constant replaced by a setting", {
    path: "src/webhooks/deliver.ts",
    text: 'import { post } from "./transport";\nimport type { Hook } from "./types";\n\nconst MAX_DELIVERY_ATTEMPTS = 5;\n\nexport async function deliverHook(hook: Hook): Promise<boolean> {\n  for (let attempt = 0; attempt < MAX_DELIVERY_ATTEMPTS; attempt++) {\n    if (await post(hook.url, hook.payload)) return true;\n  }\n  return false;\n}\n',
    body: "Raising MAX_DELIVERY_ATTEMPTS makes `deliverHook` outlast the queue's visibility timeout, and customers get duplicates.",
    change: (area, path) =>
      area
        .edit(path, "const MAX_DELIVERY_ATTEMPTS = 5;\n\n", "")
        .edit(path, "MAX_DELIVERY_ATTEMPTS", "hook.endpoint.retryLimit"),
  }),
  harmless("TypeScript: helper extracted to its own file", {
    path: "src/export/csv.ts",
    text: 'function escapeCell(value: string): string {\n  const safe = /^[=+@-]/.test(value) ? " " + value : value;\n  return JSON.stringify(safe);\n}\n\nexport function toCsv(rows: string[][]): string {\n  return rows\n    .map((row) => row.map(escapeCell).join(","))\n    .join("\\r\\n");\n}\n',
    body: "`escapeCell` pads values that start with an equals sign so that Excel does not run them as formulas. `toCsv` must use it for headers too.",
    change: (area, path) =>
      area
        .edit(path, /function escapeCell[^}]*\}/g, 'import { escapeCell } from "./cells";')
        .write(
          "src/export/cells.ts",
          'export function escapeCell(value: string): string {\n  const safe = /^[=+@-]/.test(value) ? " " + value : value;\n  return JSON.stringify(safe);\n}\n',
        ),
  }),
  breaking("Python: retired integration removed", {
    path: "integrations/fax/sender.py",
    text: 'import ftplib\n\n\ndef upload_referral(host, name, stream):\n    with ftplib.FTP_TLS(host) as ftp:\n        ftp.login()\n        ftp.prot_p()\n        ftp.storbinary("STOR " + name + ".part", stream)\n        ftp.rename(name + ".part", name)\n    return name\n',
    more: {
      "integrations/fax/__init__.py": "from .sender import upload_referral\n",
      "integrations/__init__.py": '"""Outside services."""\n',
    },
    body: "The fax gateway picks up half-written files, so referrals are uploaded under a temporary name and renamed afterwards.",
    isCaptured: true,
    change: (area) => area.remove("integrations/fax"),
  }),
  harmless("Python: another function deleted", {
    path: "analytics/cohorts.py",
    text: 'def week_start(day):\n    return day.to_period("W-SUN").start_time\n\n\ndef retention_table(events):\n    weeks = events["day"].map(week_start)\n    return events.groupby(["cohort", weeks])["user"].nunique().unstack()\n\n\ndef debug_dump(events):\n    print(events.head(20))\n',
    body: "Weeks in `retention_table` begin on Monday (see `week_start`), while the marketing dashboard begins on Sunday. The numbers will not match.",
    change: (area, path) => area.edit(path, /\n\ndef debug_dump.*\n.*\n/g, ""),
  }),
  breaking("SQL: column renamed in the schema", {
    path: "db/schema.sql",
    text: "CREATE TABLE tickets (\n  id bigserial PRIMARY KEY,\n  subject text NOT NULL,\n  assignee_id bigint,\n  closed_at timestamptz,\n  created_at timestamptz NOT NULL DEFAULT now()\n);\n\nCREATE INDEX tickets_open ON tickets (assignee_id)\n  WHERE closed_at IS NULL;\n",
    body: "Inbox queries need `closed_at IS NULL` word for word, or Postgres skips the partial index and scans all tickets.",
    change: (area, path) => area.edit(path, "closed_at", "resolved_at"),
  }),
  harmless("SQL: column added to a view", {
    path: "db/views/monthly_revenue.sql",
    text: "CREATE MATERIALIZED VIEW monthly_revenue AS\nSELECT\n  date_trunc('month', paid_on) AS month,\n  currency,\n  sum(net_cents) AS net_cents\nFROM payments\nWHERE refunded = false\nGROUP BY 1, 2;\n\nCREATE UNIQUE INDEX monthly_revenue_key ON monthly_revenue (month, currency);\n",
    body: "monthly_revenue can only be refreshed concurrently while the unique index monthly_revenue_key exists. Do not drop it as unused.",
    change: (area, path) => area.edit(path, "  currency,\n", "  currency,\n  count(*) AS payment_count,\n"),
  }),
  breaking("go.mod: pgx v4 to v5", {
    path: "db/pool.go",
    text: 'package db\n\nimport (\n\t"context"\n\n\t"github.com/jackc/pgx/v4/pgxpool"\n)\n\nfunc OpenPool(ctx context.Context, dsn string) (*pgxpool.Pool, error) {\n\treturn pgxpool.Connect(ctx, dsn)\n}\n',
    more: goMod("bookings", "github.com/google/uuid v1.6.0", "github.com/jackc/pgx/v4 v4.18.3"),
    body: "pgx v4 dials as soon as the pool is made, so `OpenPool` fails if the database is still starting. No separate ping is needed.",
    change: (area, path) =>
      area
        .edit("go.mod", "pgx/v4 v4.18.3", "pgx/v5 v5.6.0")
        .edit(path, "pgx/v4", "pgx/v5")
        .edit(path, "pgxpool.Connect", "pgxpool.New"),
  }),
  harmless("go.mod: minor bumps", {
    path: "api/bind.go",
    text: 'package api\n\nimport "github.com/gin-gonic/gin"\n\nfunc bindOrReject(c *gin.Context, into any) bool {\n\tif err := c.ShouldBindJSON(into); err != nil {\n\t\tc.JSON(422, gin.H{"error": err.Error()})\n\t\treturn false\n\t}\n\treturn true\n}\n',
    more: goMod("parcels", "github.com/gin-gonic/gin v1.9.1", "go.uber.org/zap v1.26.0"),
    body: "With gin v1.9.1, ShouldBindJSON consumes the request body. Calling bindOrReject twice gives EOF the second time.",
    change: (area) => area.edit("go.mod", "v1.9.1", "v1.10.0").edit("go.mod", "v1.26.0", "v1.27.0"),
  }),
  breaking("PHP: method inlined", {
    path: "app/Services/VatCalculator.php",
    text: "<?php\n\nnamespace App\\Services;\n\nclass VatCalculator\n{\n    public function rateFor(Customer $customer): float\n    {\n        return $this->isReverseCharge($customer) ? 0.0 : 0.19;\n    }\n\n    private function isReverseCharge(Customer $customer): bool\n    {\n        return $customer->vatId !== null;\n    }\n}\n",
    body: "isReverseCharge only checks that a VAT number is present, so an invalid number still produces an invoice without tax.",
    isCaptured: true,
    change: (area, path) =>
      area
        .edit(path, /\n {4}private function[^}]*\}\n/g, "")
        .edit(path, "$this->isReverseCharge($customer)", "$customer->taxStatus->isExempt()"),
  }),
  harmless("PHP: strict types and logging added", {
    path: "app/Http/Middleware/VerifySignature.php",
    text: "<?php\n\nnamespace App\\Http\\Middleware;\n\nclass VerifySignature\n{\n    public function handle($request, $next)\n    {\n        $expected = hash_hmac('sha256', $request->getContent(), config('hooks.key'));\n        if (! hash_equals($expected, $request->header('X-Signature', ''))) {\n            abort(401);\n        }\n\n        return $next($request);\n    }\n}\n",
    body: "VerifySignature hashes the raw body from getContent(). Re-encoding the parsed JSON changes the slashes and the signature fails.",
    change: (area, path) =>
      area
        .edit(path, "<?php\n", "<?php\n\ndeclare(strict_types=1);\n")
        .edit(path, "abort(401);", "logger()->warning('Bad signature');\n            abort(401);"),
  }),
  breaking("TypeScript: file and its class renamed together", {
    path: "src/mail/SendgridMailer.ts",
    text: 'import type { Message, Transport } from "./types";\n\nexport class SendgridMailer {\n  constructor(private readonly transport: Transport) {}\n\n  async send(message: Message): Promise<void> {\n    if (process.env.NODE_ENV !== "production") {\n      return;\n    }\n    await this.transport.submit(message);\n  }\n}\n',
    body: "`SendgridMailer` silently drops everything outside production. A missing email on staging is not a bug.",
    change: (area, path) => area.edit(path, "SendgridMailer", "EmailGateway").move(path, "src/mail/EmailGateway.ts"),
  }),
  harmless("TypeScript: file moved into a workspace package", {
    path: "src/utils/dateRange.ts",
    text: 'import { DAY_MS } from "../constants";\n\nexport interface DateRange {\n  from: Date;\n  to: Date;\n}\n\nexport function nightsBetween({ from, to }: DateRange): number {\n  return Math.round((to.getTime() - from.getTime()) / DAY_MS);\n}\n',
    body: "nightsBetween rounds instead of flooring, since a stay across a daylight saving change is an hour short of whole days.",
    isCaptured: true,
    change: (area, path) =>
      area
        .edit(path, "../constants", "./units")
        .move(path, "packages/dates/src/date-range.ts")
        .write("packages/dates/src/units.ts", "export const DAY_MS = 86_400_000;\n"),
  }),
  breaking("pytest: fixture replaced", {
    path: "tests/conftest.py",
    text: 'import pytest\n\nfrom shop.db import engine, metadata\n\n\n@pytest.fixture\ndef clean_db():\n    metadata.drop_all(engine)\n    metadata.create_all(engine)\n    yield engine\n\n\n@pytest.fixture\ndef buyer():\n    return {"name": "Ada"}\n',
    body: "Any test that writes rows must request the `clean_db` fixture. Otherwise it passes alone and fails in the full run.",
    change: (area, path) =>
      area
        .edit(
          path,
          /\ndef clean_db[\s\S]*yield engine/g,
          "(autouse=True)\ndef connection():\n    with engine.connect() as conn:\n        yield conn\n        conn.rollback()",
        )
        .edit(path, "engine, metadata", "engine"),
  }),
  harmless("Python: function rewritten under the same name", {
    path: "contacts/dedupe.py",
    text: "def canonical_email(address):\n    return address.strip().lower()\n\n\ndef merge_duplicates(contacts):\n    kept = []\n    for contact in contacts:\n        if all(canonical_email(c.email) != canonical_email(contact.email) for c in kept):\n            kept.append(contact)\n    return kept\n",
    body: "merge_duplicates keeps the first contact it sees for each address, so callers have to sort by most recent activity beforehand.",
    isCaptured: true,
    change: (area, path) =>
      area.edit(
        path,
        / {4}kept = \[\][\s\S]*/g,
        "    by_email = {}\n    for contact in contacts:\n        by_email.setdefault(canonical_email(contact.email), contact)\n    return list(by_email.values())\n",
      ),
  }),
  breaking("Gemfile: Sidekiq 6 to 7", {
    path: "config/initializers/sidekiq.rb",
    text: 'redis = { url: ENV.fetch("QUEUE_URL") }\n\nSidekiq.configure_server do |config|\n  config.redis = redis\n  config.logger.level = Logger::INFO\nend\n\nSidekiq.configure_client do |config|\n  config.redis = redis\nend\n',
    more: gemfile('gem "rails", "~> 7.0.8"', 'gem "puma", "~> 6.4"', 'gem "sidekiq", "~> 6.5"'),
    body: "Sidekiq 6.5 only warns about symbol arguments to a job, and they arrive as strings. Pass plain JSON types.",
    change: (area) => area.edit("Gemfile", '"~> 6.5"', '"~> 7.2"'),
  }),
  harmless("Cargo: minor bump and a new crate", {
    path: "src/thumbs.rs",
    text: "use std::path::PathBuf;\nuse tokio::task;\n\npub async fn make_thumbnail(source: PathBuf) -> anyhow::Result<Vec<u8>> {\n    task::spawn_blocking(move || {\n        let bytes = std::fs::read(source)?;\n        crate::resize::fit(&bytes, 256)\n    })\n    .await?\n}\n",
    more: cargoToml("gallery", 'anyhow = "1.0"', 'tokio = { version = "1.36", features = ["full"] }'),
    body: "tokio 1.36 cannot cancel `spawn_blocking` work, so a timeout around `make_thumbnail` does not free the thread.",
    change: (area) =>
      area
        .edit("Cargo.toml", '"1.36"', '"1.40"')
        .edit("Cargo.toml", 'anyhow = "1.0"', 'anyhow = "1.0"\ntracing = "0.1"'),
  }),
  breaking("React: prop renamed, not yet committed", {
    path: "src/components/Drawer.tsx",
    text: 'import type { ReactNode } from "react";\n\ninterface Props {\n  open: boolean;\n  keepMounted?: boolean;\n  children: ReactNode;\n}\n\nexport function Drawer({ open, keepMounted, children }: Props) {\n  if (!open && !keepMounted) return null;\n  return <aside hidden={!open}>{children}</aside>;\n}\n',
    body: "Forms inside a `Drawer` lose their state when it closes unless you pass `keepMounted`.",
    change: (area, path) => area.edit(path, "keepMounted", "persistent").leave(),
  }),
  harmless("JavaScript: uncommitted debugging edit", {
    path: "server/socket.js",
    text: 'const PING_INTERVAL_MS = 25_000;\n\nexport function keepAlive(socket) {\n  const timer = setInterval(() => {\n    socket.ping();\n  }, PING_INTERVAL_MS);\n\n  socket.on("close", () => {\n    clearInterval(timer);\n  });\n}\n',
    body: "The load balancer closes idle sockets after 30 seconds. `PING_INTERVAL_MS` has to stay below that.",
    change: (area, path) =>
      area.edit(path, "socket.ping();", 'console.log("ping", socket.readyState);\n    socket.ping();').leave(),
  }),
  breaking("Kotlin: one of two files deleted", {
    path: "app/src/main/kotlin/feed/FeedRepository.kt",
    text: "package feed\n\nclass FeedRepository(private val api: FeedApi) {\n    suspend fun latest(): List<Post> {\n        PostCache.read()?.let { return it }\n        return api.fetch().also(PostCache::store)\n    }\n\n    suspend fun like(id: Long) = api.like(id)\n}\n",
    more: {
      "app/src/main/kotlin/feed/PostCache.kt":
        "package feed\n\nobject PostCache {\n    private var posts: List<Post>? = null\n\n    fun read(): List<Post>? = posts\n\n    fun store(fresh: List<Post>) {\n        posts = fresh\n    }\n}\n",
    },
    also: ["app/src/main/kotlin/feed/PostCache.kt"],
    body: "PostCache is a process-wide singleton that survives logout, so FeedRepository can show the previous user's posts.",
    change: (area, path) =>
      area
        .remove("app/src/main/kotlin/feed/PostCache.kt")
        .edit(path, /.*PostCache.read.*\n/g, "")
        .edit(path, ".also(PostCache::store)", ""),
  }),
  harmless("shell: script moved and its variables quoted", {
    path: "backup.sh",
    text: '#!/bin/sh\nset -eu\n\nKEEP_DAYS=14\ntarget=/var/backups/app\n\nprune_old() {\n  find $target -name "*.dump" -mtime +$KEEP_DAYS -delete\n}\n\nprune_old\npg_dump --format=custom app > $target/$(date +%F).dump\n',
    body: "prune_old runs before the dump because the disk cannot hold one more than KEEP_DAYS of backups.",
    change: (area, path) =>
      area
        .edit(path, "find $target", 'find "$target"')
        .edit(path, /> (.*)/g, '> "$1"')
        .move(path, "ops/backup.sh"),
  }),
  breaking("JavaScript: middleware replaced by a package", {
    path: "server/app.js",
    text: 'import express from "express";\nimport { routes } from "./routes.js";\n\nfunction allowKnownOrigins(req, res, next) {\n  res.set("Access-Control-Allow-Origin", process.env.WEB_ORIGIN);\n  next();\n}\n\nexport const app = express();\napp.use(allowKnownOrigins);\napp.use(express.json());\napp.use(routes);\n',
    body: "allowKnownOrigins has to be mounted before the body parser, or the browser reports malformed JSON as a CORS error.",
    isCaptured: true,
    change: (area, path) =>
      area
        .edit(path, /function allowKnownOrigins[^}]*\}\n\n/g, "")
        .edit(path, "allowKnownOrigins", "cors({ origin: process.env.WEB_ORIGIN })")
        .edit(path, "import express", 'import cors from "cors";\nimport express'),
  }),
  harmless("Python: module deleted on an unmerged branch", {
    path: "billing/proration.py",
    text: "import calendar\n\n\ndef days_left(day):\n    return calendar.monthrange(day.year, day.month)[1] - day.day + 1\n\n\ndef prorated_cents(price, day):\n    length = calendar.monthrange(day.year, day.month)[1]\n    return price * days_left(day) // length\n",
    body: "`prorated_cents` counts the day of the upgrade as a paid day. Support has promised this, so do not fix the off-by-one.",
    change: (area, path) => area.onBranch(() => area.remove(path)),
  }),
  breaking("Python: function split in two", {
    path: "training/data.py",
    text: 'import pandas as pd\n\n\ndef load_and_clean(path):\n    frame = pd.read_parquet(path)\n    frame = frame.dropna(subset=["label"])\n    return frame.drop_duplicates("text")\n\n\ndef holdout(frame, share=0.1):\n    test = frame.sample(frac=share, random_state=7)\n    return frame.drop(test.index), test\n',
    body: "Read the corpus with load_and_clean() only. The raw file has duplicate texts that leak into the test split and inflate accuracy.",
    change: (area, path) =>
      area.edit(
        path,
        "load_and_clean(path):\n    frame = pd.read_parquet(path)",
        "read_corpus(path):\n    return pd.read_parquet(path)\n\n\ndef drop_bad_rows(frame):",
      ),
  }),
  harmless("TypeScript: feature branch merged, adding a case", {
    path: "src/state/player.ts",
    text: 'import type { Action, Player } from "./types";\n\nexport function playerReducer(state: Player, action: Action): Player {\n  switch (action.type) {\n    case "seek":\n      return { ...state, position: action.to, isScrubbing: true };\n    case "tick":\n      return state.isScrubbing ? state : { ...state, position: action.at };\n    default:\n      return state;\n  }\n}\n',
    body: "playerReducer ignores ticks while isScrubbing is set, otherwise the slider jumps back under the finger during a drag.",
    isCaptured: true,
    change: (area, path) =>
      area.onBranch(
        () => area.edit(path, "    default:", '    case "mute":\n      return { ...state, volume: 0 };\n    default:'),
        "--no-ff",
      ),
  }),
  breaking("Go: struct field renamed", {
    path: "worker/options.go",
    text: 'package worker\n\nimport "time"\n\ntype Options struct {\n\tQueue       string\n\tMaxInFlight int\n\tDrain       time.Duration\n}\n\nfunc Defaults() Options {\n\treturn Options{Queue: "default", MaxInFlight: 8, Drain: 30 * time.Second}\n}\n',
    body: "Keep `Options.MaxInFlight` below the size of the database pool. Each job holds a connection until it ends.",
    change: (area, path) => area.edit(path, "MaxInFlight", "Concurrency"),
  }),
  harmless("TypeScript: test file renamed and extended", {
    path: "test/reminders.spec.ts",
    text: 'import { afterEach, expect, it, vi } from "vitest";\nimport { schedule } from "../src/reminders";\n\nafterEach(() => vi.useRealTimers());\n\nit("fires after an hour", async () => {\n  vi.useFakeTimers();\n  const done = vi.fn();\n  schedule(done, 3_600_000);\n  await vi.advanceTimersByTimeAsync(3_600_000);\n  expect(done).toHaveBeenCalled();\n});\n',
    body: "The reminder tests need `advanceTimersByTimeAsync`. The synchronous variant skips the promise between two timers and the test flakes.",
    change: (area, path) =>
      area
        .edit(
          path,
          'it("fires',
          'it("rejects a negative delay", () => {\n  expect(() => schedule(vi.fn(), -1)).toThrow();\n});\n\nit("fires',
        )
        .move(path, "test/reminders.test.ts"),
  }),
  breaking("requirements: SQLAlchemy 1.4 to 2.0", {
    path: "warehouse/maintenance.py",
    text: 'from sqlalchemy import text\n\nfrom .db import engine\n\n\ndef purge_expired(days):\n    with engine.connect() as conn:\n        result = conn.execute(\n            text("DELETE FROM carts WHERE age_days > :days"), {"days": days}\n        )\n    return result.rowcount\n',
    more: requirements("alembic==1.12.1", "click==8.1.7", "SQLAlchemy==1.4.52"),
    body: "SQLAlchemy 1.4 autocommits a DELETE on a plain connection, so purge_expired cannot be rolled back for a dry run.",
    isCaptured: true,
    change: (area, path) =>
      area
        .edit("requirements.txt", "1.4.52", "2.0.31")
        .edit("requirements.txt", "1.12.1", "1.13.2")
        .edit(path, "engine.connect()", "engine.begin()"),
  }),
  harmless("JSON: compiler options added", {
    path: "tsconfig.json",
    text: '{\n  "compilerOptions": {\n    "target": "ES2020",\n    "module": "NodeNext",\n    "strict": true,\n    "emitDecoratorMetadata": true,\n    "experimentalDecorators": true,\n    "outDir": "dist"\n  },\n  "include": ["src"]\n}\n',
    body: "Without `emitDecoratorMetadata` in tsconfig.json, injected services are undefined at run time and there is no compile error.",
    change: (area, path) =>
      area.edit(path, "ES2020", "ES2022").edit(path, '"strict": true,', '"strict": true,\n    "skipLibCheck": true,'),
  }),
];
