package tpch

import (
	"strconv"

	"github.com/gqe/gqe/plan"
)

// sizes is what depends on the scale factor.
type sizes struct{ suppliers, customers, parts, orders, clerks int64 }

func sizesAt(scale float64) sizes {
	scaled := func(n float64) int64 { return int64(n*scale + 1e-3) } // 10,000 times 0.57 is just short of 5,700
	return sizes{scaled(10_000), scaled(150_000), scaled(200_000), scaled(1_500_000), max(scaled(1000), 1000)}
}

// table says how to make one table.
type table struct {
	name    string
	count   func(*sizes) int64 // of its rows, or for lineitem its orders
	isLines bool
	columns []column
}

const suppliersPerPart = 4

var (
	supplierNation = between(110356601, 0, 24)
	customerNation = between(1489529863, 0, 24)
	manufacturer   = between(1, 0, 4)
)

// tables has the names and types of DuckDB's TPC-H schema.
var tables = []table{
	{name: "region", count: func(*sizes) int64 { return int64(len(regions)) }, columns: []column{
		keyColumn("r_regionkey", plan.Int32, serial(0)),
		listColumn("r_name", regions, serial(0)),
		commentColumn("r_comment", 1500869201, 28, 115),
	}},
	{name: "nation", count: func(*sizes) int64 { return int64(len(nations)) }, columns: []column{
		keyColumn("n_nationkey", plan.Int32, serial(0)),
		listColumn("n_name", nations, serial(0)),
		keyColumn("n_regionkey", plan.Int32, serial(0).then(func(nation int64) int64 { return nationRegions[nation] })),
		commentColumn("n_comment", 606179079, 28, 115),
	}},
	{name: "supplier", count: func(s *sizes) int64 { return s.suppliers }, columns: []column{
		keyColumn("s_suppkey", plan.Int64, serial(1)),
		labelColumn("s_name", "Supplier#", serial(1)),
		addressColumn("s_address", 706178559),
		keyColumn("s_nationkey", plan.Int32, supplierNation),
		phoneColumn("s_phone", 884434366, supplierNation),
		decimalColumn("s_acctbal", between(962338209, -99999, 999999)),
		withRemarks(commentColumn("s_comment", 1341315363, 25, 100)),
	}},
	{name: "customer", count: func(s *sizes) int64 { return s.customers }, columns: []column{
		keyColumn("c_custkey", plan.Int64, serial(1)),
		labelColumn("c_name", "Customer#", serial(1)),
		addressColumn("c_address", 881155353),
		keyColumn("c_nationkey", plan.Int32, customerNation),
		phoneColumn("c_phone", 1521138112, customerNation),
		decimalColumn("c_acctbal", between(298370230, -99999, 999999)),
		choiceColumn("c_mktsegment", 1140279430, segments),
		commentColumn("c_comment", 1335826707, 29, 116),
	}},
	{name: "part", count: func(s *sizes) int64 { return s.parts }, columns: []column{
		keyColumn("p_partkey", plan.Int64, serial(1)),
		partNameColumn("p_name", 709314158),
		listColumn("p_mfgr", numbered([]string{"Manufacturer#"}), manufacturer),
		listColumn("p_brand", brands, brand),
		choiceColumn("p_type", 1841581359, partTypes),
		numberColumn("p_size", plan.Int32, between(1193163244, 1, 50)),
		choiceColumn("p_container", 727633698, containers),
		decimalColumn("p_retailprice", serial(1).then(retailPrice)),
		commentColumn("p_comment", 804159733, 5, 22),
	}},
	{name: "partsupp", count: func(s *sizes) int64 { return s.parts * suppliersPerPart }, columns: []column{
		keyColumn("ps_partkey", plan.Int64, serial(0).then(func(slot int64) int64 { return slot/suppliersPerPart + 1 })),
		keyColumn("ps_suppkey", plan.Int64, partSupplier),
		numberColumn("ps_availqty", plan.Int64, between(1671059989, 1, 9999)),
		decimalColumn("ps_supplycost", between(1051288424, 100, 100000)),
		commentColumn("ps_comment", 1961692154, 49, 198),
	}},
	{name: "orders", count: func(s *sizes) int64 { return s.orders }, columns: orderColumns},
	{name: "lineitem", count: func(s *sizes) int64 { return s.orders }, isLines: true, columns: lineColumns},
}

// numbered follows each prefix with the digits 1 to 5.
func numbered(prefixes []string) (out []string) {
	for _, prefix := range prefixes {
		for digit := 1; digit <= 5; digit++ {
			out = append(out, prefix+strconv.Itoa(digit))
		}
	}
	return out
}

var (
	brands      = numbered(numbered([]string{"Brand#"}))
	brandStream = newStream(46831694, 1)
)

func brand(c *chunk, out []int64) {
	var digits vector
	brandStream.draw(c, 0, 4, digits[:])
	manufacturer(c, out)
	for i := range out {
		out[i] = out[i]*5 + digits[i]
	}
}

// retailPrice is a part's price in cents.
func retailPrice(part int64) int64 {
	p := uint64(part)
	return int64(90000 + p/10%20001 + 100*(p%1000))
}

func partSupplier(c *chunk, out []int64) {
	d := newSupplierRule(c.sizes)
	for i, slot := range c.slots {
		out[i] = d.supplier(slot/suppliersPerPart+1, slot%suppliersPerPart)
	}
}

// supplierRule spreads each part over its suppliers.
type supplierRule struct {
	count   int64
	inverse float64
}

func newSupplierRule(s *sizes) supplierRule {
	return supplierRule{s.suppliers, 1 / float64(s.suppliers)}
}

// rounds is n divided by the number of suppliers. The half keeps the product well clear of any integer, so it is exact.
func (r supplierRule) rounds(n int64) int64 { return int64((float64(n) + 0.5) * r.inverse) }

// supplier is the key of a part's supplier number 0 to 3.
func (r supplierRule) supplier(part, number int64) int64 {
	n := part + number*(r.count>>2+r.rounds(part-1))
	return n - r.rounds(n)*r.count + 1
}
