# shellcheck shell=bash
# Helpers for the suites in .ci/suites.

exit_commands=()

# on_exit COMMAND...: runs it when the suite ends, however it ends; the last one added runs first.
on_exit() {
  exit_commands=("$(printf '%q ' "$@")" "${exit_commands[@]}")
}

run_exit_commands() {
  local command
  for command in "${exit_commands[@]}"; do eval "$command" || true; done
}
trap run_exit_commands EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

# apt_install PACKAGE...: installs those of Debian's packages that are missing.
apt_install() {
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# conda_install PACKAGE...: installs each from conda-forge into a cache folder, and puts it on the PATH.
conda_install() {
  local package prefix
  for package in "$@"; do
    prefix="${XDG_CACHE_HOME:-$HOME/.cache}/stateboard-ci/$package"
    if [[ ! -f $prefix/.complete ]]; then
      if ! command -v micromamba >/dev/null; then
        echo "This suite installs $package with micromamba, which is not on the PATH." >&2
        return 1
      fi
      rm -rf "$prefix"
      micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$package"
      touch "$prefix/.complete"
    fi
    PATH="$prefix/bin:$PATH"
  done
}

free_port() {
  node -e 'const server = net.createServer().listen(0, "127.0.0.1", () => {
    console.log(String(server.address().port));
    server.close();
  })'
}

# Postgres refuses to run as root.
as_database_user() {
  if ((EUID == 0)); then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

# start_postgres [BIN_DIRECTORY]: starts a private cluster until the suite ends, and exports
# TEST_DATABASE_URL. Its ICU collation exposes queries that depend on the embedded database's C order.
start_postgres() {
  apt_install postgresql
  local bin directory port
  bin=${1:-$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)}
  directory=$(mktemp -d)
  on_exit rm -rf "$directory"
  ((EUID != 0)) || chown postgres "$directory"
  port=$(free_port)
  as_database_user "$bin/initdb" --pgdata="$directory/data" --username=postgres --auth=trust --no-sync \
    --encoding=UTF8 --locale=C.UTF-8 --locale-provider=icu --icu-locale=en-US >/dev/null
  on_exit as_database_user "$bin/pg_ctl" stop --pgdata="$directory/data" --mode=immediate --silent
  as_database_user "$bin/pg_ctl" start --pgdata="$directory/data" --log="$directory/log" --wait --silent \
    --options="-h 127.0.0.1 -p $port -k $directory -c max_connections=300" ||
    { cat "$directory/log" >&2 && return 1; }
  export TEST_DATABASE_URL="postgres://postgres@127.0.0.1:$port/postgres"
}
