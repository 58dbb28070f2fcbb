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

/** These shell patterns match the versions from 20.19 on. */
const NEW_ENOUGH = "v20.19.* | v20.[2-9][0-9].* | v2[1-9].* | v[3-9][0-9].*";

/**
 * The script prefers the Node that installed us, since a project's own may be too old. Once that Node is removed, it
 * takes the first that is new enough.
 */
export function launcherScript(program: string, node: string): string {
  return `#!/bin/sh
# Written by \`memento install\`.
${WATCH_SCRIPT}
program=${shellWord(program)}
node=${shellWord(node)}
if [ ! -x "$node" ]; then
  node=
  for candidate in "$(command -v node)" ${USUAL_PLACES.join(" ")}; do
    [ -x "$candidate" ] || continue
    case $("$candidate" --version 2>/dev/null </dev/null) in
      ${NEW_ENOUGH}) node=$candidate; break ;;
    esac
  done
fi
if [ -z "$node" ] || [ ! -f "$program" ]; then
  [ "$1" = hook ] && exit 0
  if [ -z "$node" ]; then echo "memento: The Node that installed Memento is gone. Install Node 20.19 or newer." >&2
  else echo "memento: The program is missing. Run install.sh again." >&2; fi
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
