#!/usr/bin/env bash
# Repeats the figures and checks that need a GPU. README.md in this folder lists the steps.
#
#   card.sh pack FOLDER      in a clone: builds a folder that needs no Go, with this script in it
#   card.sh OUT STEP...      in that folder: runs the steps in turn, and writes their logs and JSON to OUT
set -uo pipefail

pack() {
	set -e
	mkdir -p "$1"
	local to
	to=$(cd "$1" && pwd)
	shift
	cd "$(dirname "$0")/.."
	git archive HEAD python/gqe bench/card.sh bench/frames bench/rewrite.py testdata/sql | tar -x -C "$to"
	git rev-parse --short HEAD >"$to/commit"
	cmd/libgqe/build.sh "$to/bin" "$@"
	go test -c -ldflags='-s -w' -o "$to/bin/sqltest" ./internal/sqltest
	(cd bench && go build -ldflags='-s -w' -o "$to/bin/peers" . && go build -ldflags='-s -w' -o "$to/bin/tpcds" ./tpcds)
	[[ ! -d bin/plans ]] || cp -r bin/plans "$to"
}

# run NAME COMMAND...: keeps the command's output as NAME.log, and prints how it ended.
run() {
	local name=$1 began=$SECONDS status
	shift
	timeout --kill-after 5 "${LIMIT:-400}" "$@" >"$out/$name.log" 2>&1
	status=$?
	echo "$name: exit $status after $((SECONDS - began)) s" | tee -a "$out/summary"
	if ((status == 0)); then
		grep -E '^total|^The first pass|queries in all|(ERROR|RACECHECK) SUMMARY' "$out/$name.log"
	else
		tail -n 8 "$out/$name.log" | cut -c 1-300
	fi | sed 's/^/    /' | tee -a "$out/summary"
}

# timed NAME COMMAND...: run, for a command that takes --json.
timed() { run "$@" --json "$out/$1.json"; }
tpch() { timed "$1" gqe bench tpch --device "$device" "${@:2}"; }
# scaled N is a scale factor, and sized N a count of rows, as SHRINK leaves them.
scaled() { awk "BEGIN { print $1 / $shrink }"; }
sized() { echo $(($1 / shrink)); }
mebibytes() { echo $(($1 / shrink > 24 ? $1 / shrink : 24)); }

step_shuffle() {
	timed shuffle gqe bench shuffle --device "$device" -c 10 -n "$(sized 536870912)" -o 8 -s --sweep -m arena -r 3 --svg "$out/shuffle.svg"
}

step_resident() { GQE_CACHE_DIR=$(mktemp -d "$data/kernels.XXXX") tpch resident --sf "$(scaled 100)" --runs 5 --analyze; }
step_scrambled() { tpch scrambled --sf "$(scaled 100)" --runs 5 --scramble; }
step_streamed() { tpch streamed --sf "$(scaled 100)" --gpu-memory "$(mebibytes 8192)MiB"; }

step_small() {
	tpch sf1 --sf "$(scaled 1)" --runs 5
	tpch sf10 --sf "$(scaled 10)" --runs 5
}

step_answers() { run answers gqe bench tpch --device cpu --sf "$(scaled 300)" --runs 0 --save-answers "$data/answers"; }
step_large() { tpch large --sf "$(scaled 300)" --answers "$data/answers"; }

step_files() { run files gqe gen tpch --sf "$(scaled 100)" --out "$data/sf100"; }
step_parquet() { tpch parquet --data "$data/sf100" --cache off --runs 1; }

step_starved() { tpch starved --sf "$(scaled 100)" --runs 0 --gpu-memory "$(mebibytes 512)MiB"; }

# dealt N NAME FLAGS...: tpch, with the queries dealt to N processes, since a small host budget leaves most cores idle.
dealt() {
	for first in $(seq "$1"); do tpch "$2-$first" "${@:3}" --queries "$(seq -s, "$first" "$1" 22)" & done
	wait
}

step_starved_files() { dealt 4 starved-files --data "$data/sf100" --runs 0 --gpu-memory 1GiB --host-memory 80MiB; }

step_cramped() {
	local little=(--runs 0 --gpu-memory 4GiB)
	tpch cramped-files --data "$data/sf100" "${little[@]}" --host-memory 80MiB &
	tpch cramped-scrambled --sf "$(scaled 100)" "${little[@]}" --host-memory 80MiB --scramble --queries 18 &
	dealt 3 cramped --sf "$(scaled 100)" "${little[@]}" --host-memory 768MiB &
	wait
}

# The summary has these two to the second, and their logs to the millisecond.
step_fresh() {
	local q6=(bash -c 'time "$@"' - gqe bench tpch --device "$device" --data "$data/sf100" --cache off --runs 0 --queries 6)
	GQE_CACHE_DIR=$(mktemp -d "$data/kernels.XXXX")
	export GQE_CACHE_DIR
	run fresh-uncached "${q6[@]}"
	run fresh "${q6[@]}"
}

step_rewrite() {
	run files-snappy gqe gen tpch --sf "$(scaled 10)" --out "$data/sf10/gqe"
	run files-zstd gqe gen tpch --sf "$(scaled 10)" --compression zstd --out "$data/sf10/zstd" &
	run rewrite "$python" bench/rewrite.py "$data/sf10/gqe" "$data/sf10"
	wait
}

step_writers() {
	for folder in "$data"/sf10/*; do tpch "writer-${folder##*/}" --data "$folder" --cache off --runs 1; done
}

step_frames() {
	run frames10 "$python" -m bench.frames.engine "$data/sf10/gqe" --device "$device" --runs 1 --polars -o "$out/frames10.json"
	run frames100 "$python" -m bench.frames.engine "$data/sf100" --device "$device" --runs 1 -o "$out/frames100.json"
}

step_tables() {
	run tables-tpch peers --suites tpch --sf "$(scaled 10)" --data "$data/peers" --python none --runs 0 &
	run tables-mixed peers --suites mixed --sf "$(scaled 10)" --data "$data/peers" --python none --runs 0 &
	wait
}

step_peers() {
	local polars=$python
	"$python" -c 'import polars' 2>/dev/null || polars=none
	run peers peers --sf "$(scaled 10)" --data "$data/peers" --python "$polars" --ceilings --out "$out/peers"
}

tpcds_of() { timed "$1" tpcds --sf "$(scaled 10)" --data "$data/tpcds" --device "$device" "${@:2}"; }
step_tpcds_tables() { tpcds_of tables-tpcds --warm-up "$(nproc)" --runs 0 --duckdb-runs 0; }
step_tpcds() { tpcds_of tpcds --duckdb-runs 1; }

step_join() {
	timed join gqe bench join --device "$device" --sf "$(scaled 100)"
	timed join-scrambled gqe bench join --device "$device" --sf "$(scaled 100)" --scramble --runs 1
}

step_ranks() {
	local link=ipc
	[[ $device == gpu ]] || link=flight
	local shuffle=(gqe bench shuffle --device "$device" --ranks 2 -C "$link" -c 10 -n "$(sized 268435456)" -o 8 -s -r 9)
	timed ranks-shuffle "${shuffle[@]}"
	timed ranks-chunked "${shuffle[@]}" --chunked
	timed ranks-limited "${shuffle[@]}" -l "$(mebibytes 12288)"
	for ranks in 2 4; do tpch "ranks-$ranks" --sf "$(scaled 100)" --runs 1 --ranks "$ranks"; done
	timed ranks-join gqe bench join --device "$device" --sf "$(scaled 100)" --runs 1 --ranks 2 --gpu-memory "$(mebibytes 512)MiB"
}

step_substrait() {
	for producer in datafusion isthmus; do tpch "$producer" --sf "$(scaled 10)" --runs 5 --plans "plans/$producer"; done
}

step_sql() { run sql sqltest -test.run "^TestSQL\$/${FILES:-}/${MODES:-^real-gpu\$}" -test.v -test.timeout 0; }

step_generated() {
	for first in {1..40..5}; do
		run "generated-$first" sqltest -test.run '^TestGenerated$' -test.v -test.timeout 0 -test.parallel 3 -seeds "$first-$((first + 4))" \
			-shrink 10s -failures "$out/failures" &
	done
	wait
}

step_sanitizer() {
	export GQE_GPU_SLABS=off
	for tool in memcheck racecheck; do
		local under=(compute-sanitizer --tool "$tool" --error-exitcode 9 gqe bench)
		run "$tool-tpch" "${under[@]}" tpch --device gpu --sf 0.1 --runs 0 &
		run "$tool-streamed" "${under[@]}" tpch --device gpu --sf 0.1 --runs 0 --gpu-memory 16MiB --queries 1,3,13,18 &
		run "$tool-shuffle" "${under[@]}" shuffle --device gpu -n 262144 -r 1 -w 0 &
	done
	wait
}

if [[ ${1:-} == pack && $# -ge 2 ]]; then
	pack "${@:2}"
	exit
elif (($# < 2)); then
	sed -n 's/^# \{0,1\}//; 2,5p' "$0" >&2
	exit 2
fi
for step in "${@:2}"; do
	for part in ${step//+/ }; do
		declare -F "step_${part//-/_}" >/dev/null || { echo "card.sh: there is no step $part" >&2 && exit 2; }
	done
done

mkdir -p "$1" && out=$(cd "$1" && pwd) && cd "$(dirname "$0")/.." || exit
data=${DATA:-/dev/shm/gqe-bench} device=${DEVICE:-gpu} shrink=${SHRINK:-1} python=${PYTHON:-python3}
export PATH=$PWD/bin:$PATH PYTHONPATH=$PWD/python${PYTHONPATH:+:$PYTHONPATH} GQE_LIBRARY=$PWD/bin/libgqe.so
export GQE_TEST_GPU=${GQE_TEST_GPU:-1}
mkdir -p "$data" && : >"$out/summary" || exit
{ cat commit && gqe doctor && lscpu; } >"$out/machine.log" 2>&1
gqe sql --device "$device" 'select sum(range) from range(1000)' >/dev/null || exit

for step in "${@:2}"; do
	for part in ${step//+/ }; do "step_${part//-/_}" & done
	wait
done
! grep -q ': exit [1-9]' "$out/summary"
