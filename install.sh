#!/bin/sh
# Installs mull and mull-hook, then runs "mull setup". See --help.
set -eu

usage() {
	cat <<'END'
usage: install.sh [--prefix DIR] [--from SOURCE] [--yes] [--no-setup]
       install.sh uninstall [--prefix DIR] [--yes]

  --prefix DIR   where the programs go (default: ~/.local/bin)
  --from SOURCE  a checkout, a git URL or a release archive (default: this folder)
  --yes          do not ask before changing your agents' settings
  --no-setup     install the programs only
END
}

fail() {
	printf 'error: %s\n' "$1" >&2
	[ $# -lt 2 ] || printf 'hint: %s\n' "$2" >&2
	exit 1
}

misuse() {
	printf 'error: %s\n' "$1" >&2
	usage >&2
	exit 2
}

need() {
	command -v "$1" >/dev/null 2>&1 || fail "$1 is not on PATH, and is needed to $2" "$3"
}

absolute() {
	case $1 in
	/*) printf '%s' "$1" ;;
	\~/*) printf '%s' "$HOME/${1#\~/}" ;;
	*) printf '%s' "$PWD/${1#./}" ;;
	esac
}

# A checksums.txt beside an archive is checked; without one there is nothing to check against.
verify() {
	sums=$(dirname "$1")/checksums.txt
	[ -f "$sums" ] || return 0
	expected=$(awk -v name="$(basename "$1")" '$2 == name || $2 == "*" name { print $1 }' "$sums")
	[ -n "$expected" ] || return 0
	actual=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$1")
	[ "${actual%% *}" = "$expected" ] || fail "$1 does not match its checksum in $sums" "get the archive again"
}

unpack() {
	[ -f "$1" ] || fail "there is no archive $1"
	verify "$1"
	mkdir "$work/tree"
	tar -xzf "$1" -C "$work/tree" --strip-components 1 || fail "cannot unpack $1"
	tree=$work/tree
}

# Sets tree to a folder that holds either the programs or their source.
fetch() {
	case $source in
	http://*.tar.gz | https://*.tar.gz)
		need curl "download $source" "download it yourself and pass the file to --from"
		curl -fsSL -o "$work/${source##*/}" "$source" || fail "cannot download $source"
		curl -fsL -o "$work/checksums.txt" "${source%/*}/checksums.txt" || true
		unpack "$work/${source##*/}"
		;;
	*.tar.gz | *.tgz)
		source=$(absolute "${source#file://}")
		unpack "$source"
		;;
	*)
		if [ -d "$source" ]; then
			source=$(absolute "$source")
		fi
		case $source in /*) [ -e "$source" ] || fail "$source does not exist" ;; esac
		if [ -f "$source/install.sh" ]; then
			tree=$source
		else
			need git "fetch $source" "install git, or pass a release archive to --from"
			git clone --quiet -- "$source" "$work/tree" || fail "cannot clone $source"
			tree=$work/tree
		fi
		;;
	esac
}

# Sets programs to a folder that holds mull and mull-hook.
build() {
	programs=$tree
	if [ -f "$tree/mull" ] && [ -f "$tree/mull-hook" ]; then
		return 0
	fi
	[ -d "$tree/cmd/mull" ] || fail "$source holds neither mull's programs nor its source"
	need go "build mull" "install Go, or pass a release archive to --from"
	echo "Building mull..."
	version=$(git -C "$tree" describe --tags --always --dirty 2>/dev/null || true)
	programs=$work/bin
	(cd "$tree" && CGO_ENABLED=0 go build -trimpath -ldflags="-s -w -X main.release=$version" -o "$programs/" ./cmd/...) ||
		fail "the build failed; nothing was installed"
}

# place FILE FOLDER copies a program. Renaming it into place is safe while the old file is running.
place() {
	[ ! -d "$2/${1##*/}" ] || fail "$2/${1##*/} is a folder" "choose another folder with --prefix"
	staged=$2/.new.$$
	if ! { mkdir -p "$2" && cp "$1" "$staged" && chmod 755 "$staged" && mv -f "$staged" "$2/${1##*/}"; }; then
		rm -f "$staged"
		fail "cannot write in $2" "choose another folder with --prefix"
	fi
}

install() {
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	trap 'exit 130' INT TERM HUP
	fetch
	build
	installed=$("$programs/mull" --version 2>/dev/null) || fail "the mull in $source does not run here" "use the archive for $(uname -sm)"
	place "$programs/mull" "$prefix"
	place "$programs/mull-hook" "$prefix"
	# "mull upgrade" and "install.sh uninstall" come back to these.
	(
		umask 077
		place "$tree/install.sh" "$kept"
		printf '%s\n' "$source" >"$kept/source"
		printf '%s\n' "$prefix" >"$kept/prefix"
	)

	echo "Installed $installed in $prefix"
	case :$PATH: in
	*:"$prefix":*) ;;
	*) echo "That folder is not on your PATH. Add it, to type mull in a shell." ;;
	esac
	[ -n "$setup" ] || return 0
	echo
	if [ -n "$yes" ] || [ -t 0 ]; then
		"$prefix/mull" setup ${yes:+"$yes"}
	else
		echo "There is no terminal to ask on. To finish, run: $prefix/mull setup"
	fi
}

# Setup keeps a record for each folder that it is set up in. servers.json is no such record.
is_set_up() {
	for record in "$state"/setup/*.json; do
		if [ -f "$record" ] && [ "${record##*/}" != servers.json ]; then
			return 0
		fi
	done
	return 1
}

# Prints the folder that the programs were last installed in, if that is known.
last_prefix() {
	# The second place is that of an earlier version, until mull has migrated its state folder.
	for file in "$kept/prefix" "$state/install/prefix"; do
		if [ -f "$file" ]; then
			cat "$file"
			return
		fi
	done
}

uninstall() {
	[ -x "$prefix/mull" ] || fail "there is no mull in $prefix" "name its folder with --prefix; if you deleted it, install with --no-setup and then uninstall"
	"$prefix/mull" uninstall ${yes:+"$yes"}
	if is_set_up; then
		fail "the programs stay, since another Claude Code folder uses them" "see the note above"
	fi
	rm -f "$prefix/mull" "$prefix/mull-hook"
	rm -rf "$kept" "$state/install"
	echo "Removed mull and mull-hook from $prefix"
}

main() {
	action=install prefix='' yes='' setup=1
	source=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
	while [ $# -gt 0 ]; do
		case $1 in
		install | uninstall) action=$1 ;;
		--prefix=*) prefix=${1#*=} ;;
		--from=*) source=${1#*=} ;;
		--prefix | --from)
			[ -n "${2-}" ] || misuse "$1 needs a value"
			if [ "$1" = --prefix ]; then prefix=$2; else source=$2; fi
			shift
			;;
		--yes | -y) yes=--yes ;;
		--no-setup) setup='' ;;
		--help | -h) usage && exit ;;
		*) misuse "unknown argument: $1" ;;
		esac
		shift
	done
	[ -n "${HOME-}" ] || fail "HOME is not set"
	case ${XDG_STATE_HOME-} in
	/*) state=$XDG_STATE_HOME/mull ;;
	*) state=$HOME/.local/state/mull ;;
	esac
	kept=$state/setup/install
	if [ -z "$prefix" ] && [ "$action" = uninstall ]; then
		prefix=$(last_prefix)
	fi
	prefix=$(absolute "${prefix:-$HOME/.local/bin}")
	prefix=${prefix%/}
	if [ "$action" = install ]; then install; else uninstall; fi
}

main "$@"
