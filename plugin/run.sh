#!/bin/sh
# All that the plugin runs comes through here. It goes on to the installed launcher, or to the scripts beside this one
# while there is none. They need no build and no package.
here=${0%/*}
case $XDG_DATA_HOME in /*) data=$XDG_DATA_HOME/memento ;; *) data=$HOME/.local/share/memento ;; esac
case $XDG_CACHE_HOME in /*) cache=$XDG_CACHE_HOME/memento ;; *) cache=$HOME/.cache/memento ;; esac
case $XDG_STATE_HOME in /*) state=$XDG_STATE_HOME/memento ;; *) state=$HOME/.local/state/memento ;; esac
launcher=$data/bin/memento

is_installed() { [ -x "$launcher" ] && [ -f "$data/current/dist/memento.cjs" ]; }

# The hooks and the server of install.sh take precedence, so that nothing happens twice.
# So does the warm path's hook for prompts (src/setup/registration.ts).
is_registered() {
  pattern="/memento/bin/memento'? hook session-start"
  [ "$1" = prompt ] && pattern=$pattern'|"server" *: *"plugin:memento:memento"'
  command -p grep -Eqs "$pattern" "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"
}

# Each login, and each version of the plugin, is set up once.
find_stamp() {
  sum=$({ echo "${CLAUDE_CONFIG_DIR:-$HOME/.claude}"; command -p cat "$here/../package.json"; } | command -p cksum)
  stamp=$cache/plugin/${sum%% *}
}

run_script() {
  find_stamp
  script=$1
  shift
  if command -v node >/dev/null; then exec node "$here/$script" "$data" "$state" "$stamp" "$@"; fi
  advice='Memento needs Node 20.19 or newer on the PATH. Install it, then start Claude Code again.'
  case $script$1 in
    hook.jsstart) is_installed || printf '{"systemMessage":"%s"}\n' "$advice" ;;
    hook.js*) ;;
    *) echo "$advice" >&2; exit 1 ;;
  esac
  exit 0
}

# Claude Code ends a plugin's SessionEnd hook after 1.5 seconds, whatever its time-out. After one, it is left to finish.
end_session() {
  payload=$(command -p cat)
  trap 'exit 0' USR1
  printf '%s\n' "$payload" | "$@" >/dev/null 2>&1 &
  hook=$!
  (command -p sleep 1 && kill -USR1 $$) >/dev/null 2>&1 &
  wait "$hook"
  kill $! 2>/dev/null
  exit 0
}

# A first install or an update leaves this message, which is shown once, when a turn ends or a session starts.
welcome=$cache/plugin/welcome.json
has_welcome() { [ -e "$welcome" ] && [ "$CLAUDE_CODE_SESSION_ATTENDED" != 0 ]; }
show_welcome() {
  command -p cat "$welcome" 2>/dev/null
  command -p rm -f "$welcome"
  exit 0
}

case $1 in
  hook)
    if is_installed; then
      if [ "$2" = stop ] && has_welcome; then
        is_registered || "$launcher" "$@"
        show_welcome
      fi
      is_registered "$2" && exit 0
      [ "$2" = session-end ] && end_session "$launcher" "$@"
      exec "$launcher" "$@"
    fi
    case $2 in
      session-start) run_script hook.js early late-start ;;
      session-end) end_session run_script hook.js early session-end ;;
      prompt) run_script hook.js prompt ;;
    esac
    ;;
  set-up)
    find_stamp
    is_installed && [ -e "$stamp.ready" ] || run_script hook.js start
    has_welcome && show_welcome
    exit 0
    ;;
  concierge)
    # Claude Code ignores the hooks in the frontmatter of a plugin's agent. Without its gate, the concierge runs nothing.
    payload=$(command -p cat)
    case $payload in *'"agent_type":"memento:concierge"'* | *'"agent_type": "memento:concierge"'*) ;; *) exit 0 ;; esac
    is_installed && answer=$(printf '%s\n' "$payload" | "$launcher" hook concierge) && [ -n "$answer" ] ||
      { echo "Memento is not set up yet, so the concierge cannot run commands." >&2; exit 2; }
    printf '%s\n' "$answer"
    ;;
  mcp)
    is_installed || run_script server.js wait
    is_registered && run_script server.js
    exec "$launcher" mcp
    ;;
  command)
    shift
    is_installed && exec "$launcher" "$@"
    run_script command.js
    ;;
esac
