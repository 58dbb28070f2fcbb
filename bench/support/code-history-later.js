/* A second history, on other code. It shows whether the checks are fitted to the first. */
import { about, breaks, harmless, json, needs } from "./code-history.js";

const csharp = about(
  "Billing/Refunds.cs",
  `public sealed class Refunds
{
    public async Task<Result> Issue(Order order, CancellationToken token = default)
    {
        return await gateway.Refund(order.Id, token);
    }
}
`,
  "`Refunds.Issue()` is not idempotent, so never retry it.",
);
const kotlin = about(
  "app/Sync.kt",
  "class Sync(private val api: Api) {\n    suspend fun pull(since: Instant): List<Row> = api.rows(since)\n\n    val batchSize = 200\n}\n",
  "A batchSize above 200 makes the gateway time out.",
);
const c = about(
  "src/ring.c",
  "#define RING_SLOTS 64\n\nstatic int\nring_push(struct ring *r, void *item)\n{\n\tr->slot[r->head++ % RING_SLOTS] = item;\n\treturn 0;\n}\n",
  "ring_push() overwrites the oldest item without a word.",
);
const swift = about(
  "Sources/Keys.swift",
  "struct Keys {\n    static func load(_ name: String) throws -> Data {\n        try keychain.read(name)\n    }\n}\n",
  "`Keys.load` throws while the device is locked.",
);
const shell = about(
  "ci/lib.sh",
  `#!/bin/bash\nwait_for_db() {\n  until pg_isready -h "\${1##*/}"; do sleep 1; done\n}\n\nseed() {\n  psql -f seed.sql\n}\n`,
  "`wait_for_db` has no timeout, so a bad host hangs the job.",
);
const compose = about(
  "compose.yml",
  "services:\n  db:\n    image: postgres\n    shm_size: 1g\n",
  "Without `shm_size`, parallel queries fail in the container.",
);
const css = about(
  "styles/modal.css",
  ".modal-backdrop {\n  z-index: 40;\n}\n.modal {\n  z-index: 50;\n}\n",
  "`.modal-backdrop` must stay under the toasts.",
);
const vue = about(
  "src/Search.vue",
  '<template>\n  <input @input="onType" placeholder="What\'s new?">\n</template>\n<script setup>\nconst onType = debounce(search, 300);\n</script>\n',
  "onType is debounced, so tests need fake timers.",
);
const elixir = about(
  "lib/jobs.ex",
  'defmodule Shop.Jobs do\n  @doc """\n  Use enqueue_once for mail.\n  """\n  def enqueue_once(job), do: Oban.insert(job, unique: true)\nend\n',
  "`enqueue_once` is unique for 60 seconds only.",
);
const django = about(
  "shop/models.py",
  "class Order(Model):\n    status = CharField()\n\n    def cancel(self):\n        self.status = 'cancelled'\n        self.save()\n",
  "`Order.cancel()` does not release the stock.",
);
const terraform = about(
  "infra/db.tf",
  'resource "aws_db_instance" "main" {\n  skip_final_snapshot = true\n}\n',
  "skip_final_snapshot is on, so a destroy loses the data.",
);
const migrations = {
  files: { "db/migrate/001.sql": "create table a (id int);\n", "db/migrate/002.sql": "create index on a (id);\n" },
  note: { body: "Migrations run before the new code is live.", files: ["db/migrate"] },
};
const inText = {
  files: { "tools/gen.py": "def main():\n    render('openapi.yml')\n" },
  note: { body: "The client is generated. Run `tools/gen.py` after any change to the API.", files: ["tools/gen.py"] },
};
const next = needs(
  { "package.json": json({ dependencies: { next: "14.2.3", react: "^18" }, devDependencies: { vitest: "^1.6.0" } }) },
  "Next.js 14 caches fetch by default.",
);
const scoped = needs(
  { "package.json": json({ dependencies: { "@tanstack/react-query": "^4.36.1" } }) },
  "In `@tanstack/react-query@4`, a disabled query reports isLoading.",
);
const pinned = needs(
  { "requirements.in": "numpy<2  # the wheels are built against 1.x\npandas\n" },
  "numpy is pinned to 1.26 because of the wheels.",
);
const uv = needs(
  {
    "pyproject.toml": '[project]\ndependencies = ["sqlalchemy>=1.4"]\n',
    "uv.lock": '[[package]]\nname = "sqlalchemy"\nversion = "1.4.52"\n',
  },
  "SQLAlchemy 1.4 autocommits text statements.",
);
const gradle = needs(
  { "build.gradle.kts": 'dependencies {\n    implementation("com.squareup.okhttp3:okhttp:4.12.0")\n}\n' },
  "OkHttp 4 retries POST requests on a stale connection.",
);
const nuget = needs(
  { "Api.csproj": '<ItemGroup>\n  <PackageReference Include="Polly" Version="7.2.4" />\n</ItemGroup>\n' },
  "Polly v7 policies are not disposed with the client.",
);

export const LATER_CHANGES = [
  breaks("C# method renamed", csharp, (r) => r.edit("Billing/Refunds.cs", "Issue(", "IssueAsync(")),
  harmless("C# expression body", csharp, (r) =>
    r.edit("Billing/Refunds.cs", /\)\n {4}\{\n {8}return (.*)\n {4}\}/g, ") => $1"),
  ),
  breaks("Kotlin property deleted", kotlin, (r) =>
    r.edit("app/Sync.kt", "val batchSize = 200", "// batchSize comes from the server"),
  ),
  harmless("Kotlin property made a parameter", kotlin, (r) =>
    r
      .edit("app/Sync.kt", "    val batchSize = 200\n", "")
      .edit("app/Sync.kt", "api: Api", "api: Api, val batchSize: Int = 200"),
  ),
  breaks("C function renamed", c, (r) => r.edit("src/ring.c", "ring_push", "ring_push_locked")),
  harmless("C function inlined into a header", c, (r) =>
    r.move("src/ring.c", "include/ring.h").edit("include/ring.h", "static int", "static inline int"),
  ),
  breaks("Swift function renamed", swift, (r) => r.edit("Sources/Keys.swift", "func load", "func fetch")),
  harmless("Swift function made async", swift, (r) => r.edit("Sources/Keys.swift", ") throws", ") async throws")),
  breaks("shell function deleted", shell, (r) => r.edit("ci/lib.sh", /wait_for_db[\s\S]*?\n\}\n/g, "")),
  harmless("shell function moved", shell, (r) =>
    r
      .edit("ci/lib.sh", /wait_for_db[\s\S]*?\n\}\n/g, ". ./db.sh\n")
      .write("ci/db.sh", "wait_for_db() {\n  until pg_isready; do sleep 2; done\n}\n"),
  ),
  breaks("YAML key commented out", compose, (r) => r.edit("compose.yml", "shm_size", "# shm_size")),
  harmless("YAML file renamed and grown", compose, (r) =>
    r
      .move("compose.yml", "compose.yaml")
      .edit("compose.yaml", "1g\n", "2g\n  cache:\n    image: redis\n    ports: [6379]\n  mail:\n    image: mailpit\n"),
  ),
  breaks("CSS class renamed", css, (r) => r.edit("styles/modal.css", "modal-backdrop", "modal-backdrop-dark")),
  harmless("CSS nested in Sass", css, (r) =>
    r
      .remove("styles/modal.css")
      .write("styles/modal.scss", ".modal {\n  z-index: 50;\n  &-backdrop {\n    z-index: 40;\n  }\n}\n"),
  ),
  breaks("Vue handler renamed", vue, (r) => r.edit("src/Search.vue", "onType", "onInput")),
  harmless("Vue delay changed", vue, (r) => r.edit("src/Search.vue", "300", "250")),
  breaks("Elixir function left in its doc", elixir, (r) => r.edit("lib/jobs.ex", "def enqueue_once", "def enqueue")),
  harmless("Elixir module renamed", elixir, (r) => r.edit("lib/jobs.ex", "Shop.Jobs", "Shop.Queue")),
  breaks("Python method deleted", django, (r) => r.edit("shop/models.py", /\n {4}def cancel[\s\S]*/g, "")),
  harmless("Python module made a package", django, (r) =>
    r.move("shop/models.py", "shop/models/order.py").write("shop/models/__init__.py", "from .order import Order\n"),
  ),
  breaks("Terraform argument dropped", terraform, (r) =>
    r.edit("infra/db.tf", "skip_final_snapshot = true", 'final_snapshot_identifier = "last"'),
  ),
  harmless("Terraform resource renamed", terraform, (r) => r.edit("infra/db.tf", '"main"', '"primary"')),
  breaks("folder deleted", migrations, (r) =>
    r.remove("db/migrate/001.sql").remove("db/migrate/002.sql").remove("db/migrate"),
  ),
  harmless("folder renamed", migrations, (r) => r.move("db/migrate", "db/migrations")),
  breaks("script replaced by another", inText, (r) =>
    r.remove("tools/gen.py").write("tools/lint.py", "import ruff\nruff.check('.')\n"),
  ),
  harmless("script moved, not committed", inText, (r) => r.move("tools/gen.py", "scripts/generate.py").leave()),
  breaks("Next.js major", next, (r) => r.edit("package.json", "14.2.3", "15.0.0-rc.1")),
  harmless("test runner's major", next, (r) => r.edit("package.json", "^1.6.0", "^3.0.0")),
  breaks("scoped package's major", scoped, (r) => r.edit("package.json", "^4.36.1", "5.x")),
  harmless("made a dev dependency", scoped, (r) => r.edit("package.json", '"dependencies"', '"devDependencies"')),
  breaks("pin lifted", pinned, (r) => r.edit("requirements.in", /numpy.*/g, "numpy>=2.1")),
  harmless("pin tightened", pinned, (r) => r.edit("requirements.in", "<2", "==1.26.4")),
  breaks("uv lock's major", uv, (r) => r.edit("uv.lock", "1.4.52", "2.0.30")),
  harmless("uv lock's patch", uv, (r) => r.edit("uv.lock", "1.4.52", "1.4.54")),
  breaks("Gradle major", gradle, (r) => r.edit("build.gradle.kts", "4.12.0", "5.0.0")),
  harmless("Gradle version catalogue", gradle, (r) =>
    r
      .edit("build.gradle.kts", /\(".*"\)/g, "(libs.okhttp)")
      .write("gradle/libs.versions.toml", '[libraries]\nokhttp = "com.squareup.okhttp3:okhttp:4.12.0"\n'),
  ),
  breaks("NuGet major", nuget, (r) => r.edit("Api.csproj", "7.2.4", "8.4.0")),
  harmless("NuGet versions made central", nuget, (r) =>
    r
      .edit("Api.csproj", ' Version="7.2.4"', "")
      .write("Directory.Packages.props", '<PackageVersion Include="Polly" Version="7.2.4" />\n'),
  ),
];
