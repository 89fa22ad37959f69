#!/bin/sh
# archive.sh FOLDER [OS/ARCH ...]: makes an archive of the command for each platform. They need no C compiler, and so lack NVML.
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CGO_ENABLED=0
flags='-trimpath -tags=grpcnotrace' # the Makefile says why tracing is left out

# This machine's own command says its version and writes the completions, which are the same everywhere.
go build $flags -o "$work/gqe" ./cmd/gqe
version=$("$work/gqe" --version | cut -d ' ' -f 3)

for platform in "$@"; do
	os=${platform%/*} arch=${platform#*/}
	name=gqe-$version-$os-$arch
	mkdir -p "$work/$name/completions"
	GOOS=$os GOARCH=$arch go build $flags -ldflags='-s -w' -o "$work/$name/gqe" ./cmd/gqe
	"$work/gqe" completion bash >"$work/$name/completions/gqe.bash"
	"$work/gqe" completion zsh >"$work/$name/completions/_gqe"
	"$work/gqe" completion fish >"$work/$name/completions/gqe.fish"
	cp -R README.md LICENSE NOTICE docs "$work/$name"

	# The licences of the linked modules ask that their texts go with a binary.
	GOOS=$os GOARCH=$arch go list $flags -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/gqe >"$work/modules"
	sort -u "$work/modules" | while read -r module folder; do
		mkdir -p "$work/$name/licenses/$module"
		find "$folder" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) \
			-exec install -m 644 {} "$work/$name/licenses/$module" \;
	done
	tar -C "$work" -czf "$out/$name.tar.gz" "$name"
done
