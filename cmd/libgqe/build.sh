#!/bin/sh
# build.sh FOLDER [FLAGS OF GO BUILD]: makes libgqe.so, and the gqe command that runs it, in a folder.
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")"

# In a wheel, NVRTC from PyPI lies at one of these paths. NVML's symbols must be bound late, since there may be no driver.
linking='-Wl,-z,lazy,-rpath,$ORIGIN/../nvidia/cu13/lib:$ORIGIN/../nvidia/cuda_nvrtc/lib'
CGO_ENABLED=1 go build -buildmode=c-shared -ldflags="-s -w -extldflags=$linking" "$@" -o "$out/libgqe.so" .
rm -f "$out/libgqe.h"
$(go env CC) -s -o "$out/gqe" launcher/main.c -L"$out" -lgqe -Wl,--allow-shlib-undefined,-rpath,'$ORIGIN'
