"""The queries of mixed.sql as LazyFrames."""

import polars as pl
from polars import col

from .tpch import Query, Tables

N = pl.len().cast(pl.Int64).alias("n")
SPENT = col("cents").sum().alias("spent")
SIZES = (pl.len().alias("groups"), col("n").max().alias("most"))
SQUARES = (col("n") * col("n")).sum().alias("squares")


def busiest(groups: pl.LazyFrame, key: str) -> pl.LazyFrame:
    return groups.sort("n", key, descending=[True, False])


def checksum(events: pl.LazyFrame) -> pl.LazyFrame:
    return events.with_row_index("place", 1).select(total=(col("id") % 1000 * (col("place") % 1000)).sum())


def group_computed_text(t: Tables) -> pl.LazyFrame:
    pages = t["events"].filter(col("url").str.ends_with("7"), col("url").str.contains("page=", literal=True))
    section = col("url").str.split("/").list.get(3).str.to_uppercase()
    return busiest(pages.group_by(section=section).agg(N, col("session").max()), "section")


def join_many_to_many(t: Tables) -> pl.LazyFrame:
    pairs = t["events"].filter(col("score") < 0.25).join(t["events"].filter(col("score") > 0.5), on="session")
    return pairs.filter(col("seen") < col("seen_right")).select(N, SPENT)


def join_skewed_build(t: Tables) -> pl.LazyFrame:
    few = t["events"].filter(col("id") % 100000 == 0).select("item")
    return t["events"].filter(col("score") < 0.1).join(few, on="item").select(N, SPENT)


def join_outer(t: Tables) -> pl.LazyFrame:
    joined = t["users"].join(t["events"].filter(col("score") < 0.5), on="user_id", how="left")
    return joined.group_by("email").agg(visits=col("id").count()).group_by("visits").agg(N, col("email").max()).sort("visits")


def window_rank(t: Tables) -> pl.LazyFrame:
    place = pl.int_range(pl.len()).over("user_id", order_by=[-col("score"), col("id")])
    return t["events"].filter(place < 2).select(N, col("id").sum())


def window_skewed(t: Tables) -> pl.LazyFrame:
    total = col("cents").cum_sum().forward_fill().over("item", order_by=["seen", "id"])
    return t["events"].select(total=total).select(most=col("total").max(), remainders=(col("total") % 1000).sum())


QUERIES: dict[str, Query] = {
    "group-sparse": lambda t: t["events"].group_by("user_id").agg(N, SPENT).select(*SIZES, SQUARES, col("spent").max()),
    "group-unique": lambda t: t["events"].group_by("user_id", "seen").agg(N, col("score").max()).select(*SIZES, pl.max("score")),
    "group-skewed": lambda t: busiest(t["events"].group_by("item").agg(N, SPENT, pl.mean("score"), pl.max("seen")), "item").head(
        100
    ),
    "group-text": lambda t: t["events"].group_by("session").agg(N).select(*SIZES, SQUARES, pl.min("session")),
    "group-skewed-text": lambda t: busiest(t["events"].group_by("url").agg(N, SPENT), "url").head(100),
    "group-computed-text": group_computed_text,
    "count-distinct": lambda t: (
        t["events"].group_by(month=col("seen").dt.month()).agg(col("user_id", "session").n_unique()).sort("month")
    ),
    "median": lambda t: (
        t["events"].group_by(bucket=col("item") % 100).agg(middle=pl.median("score"), spread=pl.std("score")).sort("bucket")
    ),
    "join-sparse": lambda t: (
        t["events"].join(t["users"], on="user_id").group_by("country").agg(N, SPENT, pl.mean("age")).sort("country")
    ),
    "join-skewed-text": lambda t: t["events"].join(t["items"], on="sku").group_by("category").agg(N, SPENT).sort("category"),
    "join-many-to-many": join_many_to_many,
    "join-skewed-build": join_skewed_build,
    "join-anti": lambda t: t["events"].join(t["users"], on="user_id", how="anti").select(N, pl.min("session")),
    "join-outer": join_outer,
    "sort-numbers": lambda t: checksum(t["events"].sort("score", "id")),
    "sort-text": lambda t: checksum(t["events"].sort("url", "id")),
    "sort-top": lambda t: (
        t["events"]
        .select("id", "session", "url", "cents", "seen")
        .sort("cents", "seen", "id", descending=[True, False, False], nulls_last=True)
        .head(100)
    ),
    "sort-result": lambda t: t["events"].filter(col("score") < 0.005).select("id", "session", "seen").sort("session", "id"),
    "window-rank": window_rank,
    "window-skewed": window_skewed,
}
