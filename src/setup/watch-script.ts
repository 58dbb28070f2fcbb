import { WATCH_LIST_HEADER } from "../queue/recall-files.js";

/*
 * This part of the launcher ends a tool hook before Node starts, when the session's watch list shows that no note can
 * speak (recall/actions/watch-list.ts). In any doubt it asks Node. The payload and the list are only ever data here.
 */

/** Some awks take quadratic time to replace in a text, so a longer command or failure goes to Node. */
const LONGEST_TEXT = 12_000;

/**
 * The program prints the list's name and the file's path, each on a line, and then the payload. The name is empty when
 * Node must be asked. A quote inside a JSON string is escaped, so no text can pass for a key.
 */
const MATCH_PAYLOAD = String.raw`
function after(key) { return match(json, "\"" key "\" *: *\"") ? substr(json, RSTART + RLENGTH) : "" }
function upToQuote(text) { return substr(text, 1, index(text, "\"") - 1) }
function unescaped(key,  text) {
  text = substr(after(key), 1, ${LONGEST_TEXT})
  gsub(/\\u....|\\./, " ", text)
  return upToQuote(text)
}
function isSilent(  tool, kind, text, line, count, pieces) {
  name = upToQuote(after("session_id")) "." upToQuote(after("agent_id"))
  if (name !~ /^[A-Za-z0-9_-]+\.[A-Za-z0-9_-]*$/) return 0
  tool = upToQuote(after("tool_name"))
  kind = hook == "failure" ? "error" : tool == "Bash" ? "command" : tool == "Read" ? "read" : "edit"
  if (kind == "error" || kind == "command") text = unescaped(kind)
  else {
    text = upToQuote(after("(file|notebook)_path"))
    if (text !~ /^\// || index(text, "\\") || index(text, "/../")) return 0
    file = text
  }
  if (text == "") return 0
  text = " " text " "
  gsub(/[^A-Za-z0-9]+/, " ", text)
  while ((getline line < (ENVIRON["lists"] "/" name)) > 0) {
    count = split(line, pieces, "\t")
    if (pieces[1] != kind) continue
    while (count > 1 && (pieces[count] == "" || index(text, pieces[count]))) count--
    if (count == 1) return 0
  }
  return 1
}
{ json = json $0 }
END { if (!isSilent()) name = ""; print name; print file; print json }
`;

/** The script leaves `payload` set when it has read standard input. */
export const WATCH_SCRIPT = `# The list holds if no source is newer, and the file lies in a checkout that it covers or in none.
list_holds() {
  checkout=$2
  while [ -n "$checkout" ] && [ ! -e "$checkout/.git" ]; do
    [ -L "$checkout" ] && return 1
    checkout=\${checkout%/*}
  done
  IFS= read -r line && [ "$line" = '${WATCH_LIST_HEADER}' ] || return 1
  while IFS= read -r line && [ -n "$line" ]; do
    path=\${line#* }
    case $line in
      source*) [ ! -e "$path" ] || [ "$1" -nt "$path" ] || return 1 ;;
      root*) [ "$checkout" -ef "$path" ] && checkout= ;;
      anywhere) checkout= ;;
    esac
  done
  [ -z "$checkout" ]
}
payload=
case $XDG_STATE_HOME in
  /*) lists=$XDG_STATE_HOME/memento/watch ;;
  *) lists=$HOME/.local/state/memento/watch ;;
esac
if [ "$1" = hook ] && { [ "$2" = tool ] || [ "$2" = failure ]; } && [ -z "$3" ] && [ -d "$lists" ]; then
  payload=$(export lists LC_ALL=C; command -p awk -v hook="$2" '${MATCH_PAYLOAD}' 2>/dev/null)
  newline='
'
  name=\${payload%%"$newline"*}
  file=\${payload#*"$newline"}
  file=\${file%%"$newline"*}
  [ -n "$name" ] && list_holds "$lists/$name" "$file" 2>/dev/null <"$lists/$name" && exit 0
  payload=\${payload#*"$newline"*"$newline"}
fi`;
