"""TPC-H's queries as LazyFrames, with the validation parameters. Joins are written in a good order, which Polars keeps."""

from collections.abc import Callable
from datetime import date

import polars as pl
from polars import col

Tables = dict[str, pl.LazyFrame]
Query = Callable[[Tables], pl.LazyFrame]
QUERIES: dict[str, Query] = {}

VOLUME = col("l_extendedprice") * (1 - col("l_discount"))


def query(build: Query) -> Query:
    QUERIES[build.__name__] = build
    return build


def within(column: str, first: date, end: date) -> pl.Expr:
    return col(column).is_between(first, end, closed="left")


def nations_of(t: Tables, region: str) -> pl.LazyFrame:
    return t["nation"].join(t["region"].filter(r_name=region), left_on="n_regionkey", right_on="r_regionkey")


def suppliers_in(t: Tables, nations: pl.LazyFrame) -> pl.LazyFrame:
    return t["supplier"].join(nations, left_on="s_nationkey", right_on="n_nationkey")


def customers_in(t: Tables, nations: pl.LazyFrame) -> pl.LazyFrame:
    return t["customer"].join(nations, left_on="c_nationkey", right_on="n_nationkey")


@query
def q01(t: Tables) -> pl.LazyFrame:
    return (
        t["lineitem"]
        .filter(col("l_shipdate") <= date(1998, 9, 2))
        .group_by("l_returnflag", "l_linestatus")
        .agg(
            sum_qty=col("l_quantity").sum(),
            sum_base_price=col("l_extendedprice").sum(),
            sum_disc_price=VOLUME.sum(),
            sum_charge=(VOLUME * (1 + col("l_tax"))).sum(),
            avg_qty=col("l_quantity").mean(),
            avg_price=col("l_extendedprice").mean(),
            avg_disc=col("l_discount").mean(),
            count_order=pl.len(),
        )
        .sort("l_returnflag", "l_linestatus")
    )


@query
def q02(t: Tables) -> pl.LazyFrame:
    return (
        t["part"]
        .filter(col("p_type").str.ends_with("BRASS"), p_size=15)
        .join(t["partsupp"], left_on="p_partkey", right_on="ps_partkey")
        .join(suppliers_in(t, nations_of(t, "EUROPE")), left_on="ps_suppkey", right_on="s_suppkey")
        .filter(col("ps_supplycost") == col("ps_supplycost").min().over("p_partkey"))
        .select("s_acctbal", "s_name", "n_name", "p_partkey", "p_mfgr", "s_address", "s_phone", "s_comment")
        .sort("s_acctbal", "n_name", "s_name", "p_partkey", descending=[True, False, False, False])
        .head(100)
    )


@query
def q03(t: Tables) -> pl.LazyFrame:
    day = date(1995, 3, 15)
    return (
        t["orders"]
        .filter(col("o_orderdate") < day)
        .join(t["customer"].filter(c_mktsegment="BUILDING"), left_on="o_custkey", right_on="c_custkey")
        .join(t["lineitem"].filter(col("l_shipdate") > day), left_on="o_orderkey", right_on="l_orderkey")
        .group_by("o_orderkey", "o_orderdate", "o_shippriority")
        .agg(revenue=VOLUME.sum())
        .select(col("o_orderkey").alias("l_orderkey"), "revenue", "o_orderdate", "o_shippriority")
        .sort("revenue", "o_orderdate", descending=[True, False])
        .head(10)
    )


@query
def q04(t: Tables) -> pl.LazyFrame:
    return (
        t["orders"]
        .filter(within("o_orderdate", date(1993, 7, 1), date(1993, 10, 1)))
        .join(t["lineitem"].filter(col("l_commitdate") < col("l_receiptdate")), left_on="o_orderkey", right_on="l_orderkey")
        .unique(["o_orderkey", "o_orderpriority"])
        .group_by("o_orderpriority")
        .agg(order_count=pl.len())
        .sort("o_orderpriority")
    )


@query
def q05(t: Tables) -> pl.LazyFrame:
    orders = t["orders"].filter(within("o_orderdate", date(1994, 1, 1), date(1995, 1, 1)))
    return (
        customers_in(t, nations_of(t, "ASIA"))
        .join(orders, left_on="c_custkey", right_on="o_custkey")
        .join(t["lineitem"], left_on="o_orderkey", right_on="l_orderkey")
        .join(t["supplier"], left_on=["l_suppkey", "c_nationkey"], right_on=["s_suppkey", "s_nationkey"])
        .group_by("n_name")
        .agg(revenue=VOLUME.sum())
        .sort("revenue", descending=True)
    )


@query
def q06(t: Tables) -> pl.LazyFrame:
    shipped = within("l_shipdate", date(1994, 1, 1), date(1995, 1, 1))
    lines = t["lineitem"].filter(shipped, col("l_discount").is_between(0.05, 0.07), col("l_quantity") < 24)
    return lines.select(revenue=(col("l_extendedprice") * col("l_discount")).sum())


@query
def q07(t: Tables) -> pl.LazyFrame:
    two = t["nation"].filter(col("n_name").is_in(["FRANCE", "GERMANY"]))
    customers = customers_in(t, two).select("c_custkey", cust_nation="n_name")
    return (
        t["lineitem"]
        .filter(within("l_shipdate", date(1995, 1, 1), date(1997, 1, 1)))
        .join(suppliers_in(t, two).select("s_suppkey", supp_nation="n_name"), left_on="l_suppkey", right_on="s_suppkey")
        .join(t["orders"].join(customers, left_on="o_custkey", right_on="c_custkey"), left_on="l_orderkey", right_on="o_orderkey")
        .filter(col("supp_nation") != col("cust_nation"))
        .group_by("supp_nation", "cust_nation", l_year=col("l_shipdate").dt.year())
        .agg(revenue=VOLUME.sum())
        .sort("supp_nation", "cust_nation", "l_year")
    )


@query
def q08(t: Tables) -> pl.LazyFrame:
    orders = t["orders"].filter(within("o_orderdate", date(1995, 1, 1), date(1997, 1, 1)))
    return (
        t["lineitem"]
        .join(t["part"].filter(p_type="ECONOMY ANODIZED STEEL"), left_on="l_partkey", right_on="p_partkey")
        .join(orders, left_on="l_orderkey", right_on="o_orderkey")
        .join(customers_in(t, nations_of(t, "AMERICA")).select("c_custkey"), left_on="o_custkey", right_on="c_custkey")
        .join(suppliers_in(t, t["nation"]), left_on="l_suppkey", right_on="s_suppkey")
        .group_by(o_year=col("o_orderdate").dt.year())
        .agg(mkt_share=pl.when(n_name="BRAZIL").then(VOLUME).otherwise(0).sum() / VOLUME.sum())
        .sort("o_year")
    )


@query
def q09(t: Tables) -> pl.LazyFrame:
    return (
        t["partsupp"]
        .join(t["part"].filter(col("p_name").str.contains("green", literal=True)), left_on="ps_partkey", right_on="p_partkey")
        .join(suppliers_in(t, t["nation"]), left_on="ps_suppkey", right_on="s_suppkey")
        .join(t["lineitem"], left_on=["ps_partkey", "ps_suppkey"], right_on=["l_partkey", "l_suppkey"])
        .join(t["orders"], left_on="l_orderkey", right_on="o_orderkey")
        .group_by(nation="n_name", o_year=col("o_orderdate").dt.year())
        .agg(sum_profit=(VOLUME - col("ps_supplycost") * col("l_quantity")).sum())
        .sort("nation", "o_year", descending=[False, True])
    )


@query
def q10(t: Tables) -> pl.LazyFrame:
    return (
        t["orders"]
        .filter(within("o_orderdate", date(1993, 10, 1), date(1994, 1, 1)))
        .join(t["lineitem"].filter(l_returnflag="R"), left_on="o_orderkey", right_on="l_orderkey")
        .group_by(c_custkey="o_custkey")
        .agg(revenue=VOLUME.sum())
        .join(customers_in(t, t["nation"]), on="c_custkey")
        .select("c_custkey", "c_name", "revenue", "c_acctbal", "n_name", "c_address", "c_phone", "c_comment")
        .sort("revenue", descending=True)
        .head(20)
    )


@query
def q11(t: Tables) -> pl.LazyFrame:
    # The fraction is 0.0001 over the scale factor, for each unit of which there are 10,000 suppliers.
    return (
        t["partsupp"]
        .join(suppliers_in(t, t["nation"].filter(n_name="GERMANY")), left_on="ps_suppkey", right_on="s_suppkey")
        .group_by("ps_partkey")
        .agg(value=(col("ps_supplycost") * col("ps_availqty")).sum())
        .join(t["supplier"].select(suppliers=pl.len()), how="cross")
        .filter(col("value") > col("value").sum() / col("suppliers"))
        .select("ps_partkey", "value")
        .sort("value", descending=True)
    )


@query
def q12(t: Tables) -> pl.LazyFrame:
    urgent = col("o_orderpriority").is_in(["1-URGENT", "2-HIGH"])
    return (
        t["lineitem"]
        .filter(
            col("l_shipmode").is_in(["MAIL", "SHIP"]),
            col("l_commitdate") < col("l_receiptdate"),
            col("l_shipdate") < col("l_commitdate"),
            within("l_receiptdate", date(1994, 1, 1), date(1995, 1, 1)),
        )
        .join(t["orders"], left_on="l_orderkey", right_on="o_orderkey")
        .group_by("l_shipmode")
        .agg(high_line_count=urgent.sum(), low_line_count=(~urgent).sum())
        .sort("l_shipmode")
    )


@query
def q13(t: Tables) -> pl.LazyFrame:
    counts = t["orders"].filter(~col("o_comment").str.contains("special.*requests")).group_by("o_custkey").agg(c_count=pl.len())
    return (
        t["customer"]
        .join(counts, left_on="c_custkey", right_on="o_custkey", how="left")
        .group_by(col("c_count").fill_null(0))
        .agg(custdist=pl.len())
        .sort("custdist", "c_count", descending=True)
    )


@query
def q14(t: Tables) -> pl.LazyFrame:
    promoted = pl.when(col("p_type").str.starts_with("PROMO")).then(VOLUME).otherwise(0)
    return (
        t["lineitem"]
        .filter(within("l_shipdate", date(1995, 9, 1), date(1995, 10, 1)))
        .join(t["part"], left_on="l_partkey", right_on="p_partkey")
        .select(promo_revenue=100 * promoted.sum() / VOLUME.sum())
    )


@query
def q15(t: Tables) -> pl.LazyFrame:
    best = (
        t["lineitem"]
        .filter(within("l_shipdate", date(1996, 1, 1), date(1996, 4, 1)))
        .group_by(s_suppkey="l_suppkey")
        .agg(total_revenue=VOLUME.sum())
        .filter(col("total_revenue") == col("total_revenue").max())
    )
    return t["supplier"].select("s_suppkey", "s_name", "s_address", "s_phone").join(best, on="s_suppkey").sort("s_suppkey")


@query
def q16(t: Tables) -> pl.LazyFrame:
    parts = t["part"].filter(
        col("p_brand") != "Brand#45",
        ~col("p_type").str.starts_with("MEDIUM POLISHED"),
        col("p_size").is_in([49, 14, 23, 45, 19, 3, 36, 9]),
    )
    blamed = t["supplier"].filter(col("s_comment").str.contains("Customer.*Complaints"))
    return (
        t["partsupp"]
        .join(parts, left_on="ps_partkey", right_on="p_partkey")
        .join(blamed, left_on="ps_suppkey", right_on="s_suppkey", how="anti")
        .group_by("p_brand", "p_type", "p_size")
        .agg(supplier_cnt=col("ps_suppkey").n_unique())
        .sort("supplier_cnt", "p_brand", "p_type", "p_size", descending=[True, False, False, False])
    )


@query
def q17(t: Tables) -> pl.LazyFrame:
    return (
        t["lineitem"]
        .join(t["part"].filter(p_brand="Brand#23", p_container="MED BOX"), left_on="l_partkey", right_on="p_partkey")
        .filter(col("l_quantity") < 0.2 * col("l_quantity").mean().over("l_partkey"))
        .select(avg_yearly=col("l_extendedprice").sum() / 7)
    )


@query
def q18(t: Tables) -> pl.LazyFrame:
    large = t["lineitem"].group_by(o_orderkey="l_orderkey").agg(quantity=col("l_quantity").sum()).filter(col("quantity") > 300)
    return (
        t["customer"]
        .join(t["orders"].join(large, on="o_orderkey"), left_on="c_custkey", right_on="o_custkey")
        .select("c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "quantity")
        .sort("o_totalprice", "o_orderdate", descending=[True, False])
        .head(100)
    )


@query
def q19(t: Tables) -> pl.LazyFrame:
    def fits(brand: str, containers: str, size: int) -> pl.Expr:
        return (col("p_brand") == brand) & col("p_container").is_in(containers.split(",")) & col("p_size").is_between(1, size)

    kinds = {
        1: fits("Brand#12", "SM CASE,SM BOX,SM PACK,SM PKG", 5),
        10: fits("Brand#23", "MED BAG,MED BOX,MED PKG,MED PACK", 10),
        20: fits("Brand#34", "LG CASE,LG BOX,LG PACK,LG PKG", 15),
    }
    return (
        t["lineitem"]
        .filter(col("l_shipmode").is_in(["AIR", "AIR REG"]), l_shipinstruct="DELIVER IN PERSON")
        .join(t["part"].filter(pl.any_horizontal(kinds.values())), left_on="l_partkey", right_on="p_partkey")
        .filter(pl.any_horizontal(kind & col("l_quantity").is_between(least, least + 10) for least, kind in kinds.items()))
        .select(revenue=VOLUME.sum())
    )


@query
def q20(t: Tables) -> pl.LazyFrame:
    forest = t["part"].filter(col("p_name").str.starts_with("forest"))
    plentiful = (
        t["lineitem"]
        .filter(within("l_shipdate", date(1994, 1, 1), date(1995, 1, 1)))
        .join(forest, left_on="l_partkey", right_on="p_partkey", how="semi")
        .group_by(ps_partkey="l_partkey", ps_suppkey="l_suppkey")
        .agg(shipped=col("l_quantity").sum())
        .join(t["partsupp"], on=["ps_partkey", "ps_suppkey"])
        .filter(col("ps_availqty") > 0.5 * col("shipped"))
    )
    return (
        suppliers_in(t, t["nation"].filter(n_name="CANADA"))
        .join(plentiful, left_on="s_suppkey", right_on="ps_suppkey", how="semi")
        .select("s_name", "s_address")
        .sort("s_name")
    )


@query
def q21(t: Tables) -> pl.LazyFrame:
    late = col("l_receiptdate") > col("l_commitdate")
    suspects = (
        t["lineitem"]
        .filter(late)
        .join(suppliers_in(t, t["nation"].filter(n_name="SAUDI ARABIA")), left_on="l_suppkey", right_on="s_suppkey")
        .join(t["orders"].filter(o_orderstatus="F"), left_on="l_orderkey", right_on="o_orderkey")
        .select("l_orderkey", "s_name")
    )
    supplier, late_supplier = col("l_suppkey"), pl.when(late).then("l_suppkey")
    held_up_by_one = (
        t["lineitem"]
        .join(suspects, on="l_orderkey", how="semi")
        .group_by("l_orderkey")
        .agg(alone=(supplier.min() != supplier.max()) & (late_supplier.min() == late_supplier.max()))
        .filter("alone")
    )
    return (
        suspects.join(held_up_by_one, on="l_orderkey")
        .group_by("s_name")
        .agg(numwait=pl.len())
        .sort("numwait", "s_name", descending=[True, False])
        .head(100)
    )


@query
def q22(t: Tables) -> pl.LazyFrame:
    balance = col("c_acctbal")
    return (
        t["customer"]
        .with_columns(cntrycode=col("c_phone").str.slice(0, 2))
        .filter(col("cntrycode").is_in(["13", "31", "23", "29", "30", "18", "17"]))
        .filter(balance > balance.filter(balance > 0).mean())
        .join(t["orders"], left_on="c_custkey", right_on="o_custkey", how="anti")
        .group_by("cntrycode")
        .agg(numcust=pl.len(), totacctbal=balance.sum())
        .sort("cntrycode")
    )
