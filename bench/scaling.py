"""Measures what TPC-H sends between ranks, and prints the tables of docs/scaling.md. It needs only Python and gqe."""

import argparse
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

RANKS = (1, 2, 4, 8, 16)
ROOT = Path(__file__).parent.parent
MIB = 1 << 20


@dataclass
class Traffic:
    """One query's, in all and on its busiest rank."""

    sent: float
    messages: float
    most_received: float


@dataclass
class Machine:
    name: str
    ranks: int
    bytes_per_second: float  # into one rank
    step_seconds: float  # for each rank to send one message to every other


MACHINES = (
    Machine("8 GPUs on NVLink", 8, 300e9, 100e-6),
    Machine("64 ranks, 100 Gbit/s each", 64, 10e9, 1e-3),
    Machine("64 ranks, Flight at 2 GB/s each", 64, 2e9, 1e-3),
)


def measure(gqe: str, scale: float, ranks: int, folder: Path) -> dict[str, Traffic]:
    """Runs the queries, unless the folder has their figures already. A wrong answer is an error."""
    file = folder / f"sf{scale:g}-ranks{ranks}.json"
    if not file.exists():
        flags = f"bench tpch --device cpu --threads 1 --host-memory 4GiB --runs 0 --sf {scale:g} --ranks {ranks} --json -"
        file.write_bytes(subprocess.run([gqe, *flags.split()], check=True, stdout=subprocess.PIPE).stdout)
    traffic = {}
    for query in json.loads(file.read_text())["queries"]:
        each = query.get("ranks", [])
        traffic[query["name"]] = Traffic(
            sum(rank["sent_bytes"] for rank in each),
            sum(rank["sent_messages"] for rank in each),
            max((rank["received_bytes"] for rank in each), default=0),
        )
    return traffic


def extend(at: dict[int, Traffic], ranks: int) -> tuple[float, float]:
    """The bytes into the busiest rank, and the messages for each ordered pair of ranks."""
    known = min(ranks, 16)
    steps = at[known].messages / (known * (known - 1))
    if ranks == known:
        return at[ranks].most_received, steps
    # Of the rows that other ranks hold, a rank gets all that are broadcast or gathered, and 1/n of those that are shuffled.
    at8, at16 = at[8].most_received * 8 / 7, at[16].most_received * 16 / 15
    shuffled = min(max(16 * (at8 - at16), 0), 16 * at16)
    return (at16 - shuffled / 16 + shuffled / ranks) * (ranks - 1) / ranks, steps


def one_card_seconds() -> tuple[float, dict[str, float]]:
    """The H100's time for a query of no size, taken as the mean at SF1, and each query's at SF100."""
    page = (ROOT / "docs/benchmarks.md").read_text()
    times = {name: float(ms) / 1000 for name, ms in re.findall(r"^\| (q\d\d) \| ([\d.]+) \|", page, re.MULTILINE)[:22]}
    return float(re.findall(r"^\| SF1 \| ([\d.]+) s", page, re.MULTILINE)[0]) / len(times), times


def row(*cells: object) -> None:
    print("|", " | ".join(str(cell) for cell in cells), "|")


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|" + "---|" * len(cells))


def print_measured(runs: dict[int, dict[str, Traffic]]) -> None:
    header("Query", *(f"MiB, {n}" for n in RANKS), *(f"Messages, {n}" for n in RANKS))
    for label, names in [*((name, [name]) for name in runs[1]), ("All", list(runs[1]))]:
        sent = (f"{sum(runs[n][q].sent for q in names) / MIB:.2f}" for n in RANKS)
        row(label, *sent, *(sum(runs[n][q].messages for q in names) for n in RANKS))
    busiest = (f"{sum(t.most_received for t in runs[n].values()) / MIB:.2f}" for n in RANKS)
    row("Into the busiest rank", *busiest, *("" for _ in RANKS))


def print_model(runs: dict[int, dict[str, Traffic]], measured_scale: float) -> None:
    fixed, times = one_card_seconds()
    header("Model", "Scale factor", "Computing, s", "Bytes, s", "Messages, s", "Total, s", "Against one H100")
    for scale in (100, 1000):
        work = sum(max(t - fixed, 0) for t in times.values()) * scale / 100
        for m in MACHINES:
            loads = [extend({n: runs[n][q] for n in RANKS}, m.ranks) for q in times]
            parts = (
                fixed * len(times) + work / m.ranks,
                sum(received for received, _ in loads) * scale / measured_scale / m.bytes_per_second,
                sum(steps for _, steps in loads) * m.step_seconds,
            )
            gain = (fixed * len(times) + work) / sum(parts)
            row(m.name, scale, *(f"{seconds:.3f}" for seconds in (*parts, sum(parts))), f"{gain:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gqe", default=str(ROOT / "bin/gqe"), help="the command")
    parser.add_argument("--sf", type=float, default=1, help="the scale factor to measure at")
    parser.add_argument(
        "--keep", type=Path, default=ROOT / "bin/scaling", help="a folder for the runs' figures, which are reused"
    )
    options = parser.parse_args()
    options.keep.mkdir(parents=True, exist_ok=True)
    runs = {n: measure(options.gqe, options.sf, n, options.keep) for n in RANKS}
    print_measured(runs)
    print_model(runs, options.sf)


if __name__ == "__main__":
    main()
