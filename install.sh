#!/bin/sh
# Builds this checkout, then hands over to `memento install`, which does the work.
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

for tool in node npm git; do
  command -v "$tool" >/dev/null || { echo "install.sh: $tool is not on the PATH. Install it, then run this again." >&2; exit 1; }
done
node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(major * 100 + minor >= 2019 ? 0 : 1)' ||
  { echo "install.sh: Node $(node --version) is too old. Install 20.19 or newer." >&2; exit 1; }

for argument in "$@"; do
  case $argument in
    --dry-run) export npm_config_cache="$here/.cache/npm" ;;
  esac
done

echo "Building Memento…" >&2
if ! cmp -s "$here/package-lock.json" "$here/node_modules/.installed-lock"; then
  (cd "$here" && npm ci --ignore-scripts --include=dev --no-audit --no-fund --no-update-notifier --loglevel=error >&2)
  cp "$here/package-lock.json" "$here/node_modules/.installed-lock"
fi
node "$here/scripts/build.js"

node "$here/dist/memento.cjs" install "$@"
