#!/bin/sh
# Hands over to `memento uninstall`: the installed copy's, or else this checkout's.
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
installed="${XDG_DATA_HOME:-$HOME/.local/share}/memento"

if [ -x "$installed/bin/memento" ] && [ -f "$installed/current/dist/memento.cjs" ]; then
  exec "$installed/bin/memento" uninstall "$@"
elif [ -f "$here/dist/memento.cjs" ]; then
  exec node "$here/dist/memento.cjs" uninstall "$@"
fi
echo "Memento is not installed."
