"""Writes the files with bloom filters and a page index that sift_test.go reads."""

from pathlib import Path

import duckdb
import pyarrow.parquet as pq

FOLDER = Path(__file__).parent / "indexed"


def main() -> None:
    # Each row group has values of its own, but their ranges overlap.
    duckdb.sql(f"""
        copy (
            select k::int as i, k::bigint as n, 'key ' || k as s, k::double as x
            from (select r % 50 * 10 + r // 2048 - 100 as k from range(6144) t(r))
        ) to '{FOLDER / "bloom.parquet"}' (row_group_size 2048)""")
    rising = duckdb.sql("""
        select r as n, printf('é%04d', r) as s, if(r = 5, 'nan'::double, r) as x, if(r < 900, r, null) as gaps
        from range(1000) t(r)""")
    assert rising is not None  # it is only for a statement without rows
    pq.write_table(
        rising.to_arrow_table(),
        FOLDER / "pages.parquet",
        compression="zstd",
        use_dictionary=False,
        write_page_index=True,
        write_page_checksum=True,
        data_page_size=1,
        write_batch_size=100,
    )


if __name__ == "__main__":
    main()
