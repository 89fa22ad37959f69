#!/bin/sh
# licenses.sh FOLDER [FLAGS OF GO LIST] PACKAGE: copies the licences of the modules that a package links, which must go with a binary.
set -eu
out=$1
shift
modules=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' "$@")
echo "$modules" | sort -u | while read -r module folder; do
	mkdir -p "$out/$module"
	find "$folder" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) \
		-exec install -m 644 {} "$out/$module" \;
done
