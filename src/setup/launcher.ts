import { shellWord } from "../core/text.js";
import { WATCH_SCRIPT } from "./watch-script.js";

/** Version managers and installers keep Node in these places, which serve a hook whose PATH is bare. */
const USUAL_PLACES = [
  "/usr/local/bin/node",
  "/opt/homebrew/bin/node",
  '"$HOME"/.volta/bin/node',
  '"$HOME"/.nvm/versions/node/*/bin/node',
  '"$HOME"/.local/share/fnm/node-versions/*/installation/bin/node',
  '"$HOME"/.local/share/mise/installs/node/*/bin/node',
  '"$HOME"/.asdf/installs/nodejs/*/bin/node',
];

/**
 * The script prefers the Node that installed us, since a project's own may be too old. It still works once that Node is
 * removed.
 */
export function launcherScript(program: string, node: string): string {
  return `#!/bin/sh
# Written by \`memento install\`.
${WATCH_SCRIPT}
program=${shellWord(program)}
node=${shellWord(node)}
if [ ! -x "$node" ]; then
  node=$(command -v node)
  for candidate in ${USUAL_PLACES.join(" ")}; do
    if [ -z "$node" ] && [ -x "$candidate" ]; then node=$candidate; fi
  done
fi
if [ -z "$node" ] || [ ! -f "$program" ]; then
  [ "$1" = hook ] && exit 0
  echo "memento: Node or the program is missing. Install Node 20.19 or newer, then run install.sh again." >&2
  exit 1
fi
if [ "$1" = hook ] && [ -n "$NODE_EXTRA_CA_CERTS" ]; then
  # Reading them triples Node's start-up, and a hook uses no network.
  export MEMENTO_EXTRA_CA_CERTS="$NODE_EXTRA_CA_CERTS"
  unset NODE_EXTRA_CA_CERTS
fi
if [ -n "$payload" ]; then
  printf '%s\\n' "$payload" 2>/dev/null | "$node" "$program" "$@"
  exit 0
fi
exec "$node" "$program" "$@"
`;
}
