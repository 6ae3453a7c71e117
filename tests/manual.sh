# What the manual's shell examples run on: see test_manual.py. A command that is not defined here fails.
set -euo pipefail

only_parse() { { printf '%s\0' "$@"; echo; } >> "$ONLY_PARSED"; }

tellback() {
  case " $* " in
    " train "* | " data "?* | *" --ray "* | */test[\ .]* | *"/validation "*) only_parse tellback "$@" ;;
    " serve "*) serve "$@" ;;
    *) "$PYTHON" "$STAND_IN" "$@" ;;
  esac
}

serve() {
  [ -z "${server-}" ] || { kill "$server"; wait "$server" || true; }
  "$PYTHON" "$STAND_IN" "$@" --port "$PORT" --no-browser &
  server=$!
  curl --retry 60 --retry-delay 1 --retry-connrefused localhost/api/status
}

# Whatever address an example names, the request goes to this test's own server.
curl() { "$CURL" -q --silent --show-error --fail --noproxy '*' --connect-to "::127.0.0.1:$PORT" "$@"; }

python() { [ "$1" = -m ] && shift && only_parse "$@"; }
accelerate() { while [ "$1" != -m ]; do shift; done; python "$@"; }

# Setting up is not Tellback's part.
python3() { [ "$2" = venv ] || python "$@"; }
pip() { :; }
pytest() { :; }
ray() { :; }
