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
	GOOS=$os GOARCH=$arch cmd/gqe/licenses.sh "$work/$name/licenses" $flags ./cmd/gqe
	tar -C "$work" -czf "$out/$name.tar.gz" "$name"
done
