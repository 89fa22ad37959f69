package files_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/plan"
)

func encoded(e encoding.Encoding, text string) string {
	text, _ = e.NewEncoder().String(text)
	return text
}

func gzipped(text string) string {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

// savedForms are the ways to save any text.
func savedForms(clean string) []string {
	w, _ := zstd.NewWriter(nil)
	return []string{
		clean, "\ufeff" + clean, strings.TrimSuffix(clean, "\n"), clean + "\n\n", gzipped(clean), string(w.EncodeAll([]byte(clean), nil)),
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.Replace(clean, "\n", "\r\n  \n", 1),
		encoded(charmap.ISO8859_1, clean), encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean),
		gzipped(encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), clean)), encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), clean),
	}
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "zip,name,sum,day,ok\n01067,Zoë,1234.5,2024-01-31,true\n75001,\"a \"\"b\"\", c\",-7,2024-02-03,false\n"
	const want = `zip VARCHAR 01067|75001; name VARCHAR Zoë|a "b", c; sum DOUBLE 1234.5|-7.0; day DATE 2024-01-31|2024-02-03; ok BOOLEAN true|false`
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	separated := func(by string, pairs ...string) string { return with(append(pairs, ", c", ", c", ",", by)...) }
	f := start(t)
	for _, text := range append(savedForms(clean),
		separated(";"), separated("\t"), separated("|"), separated(", "), "sep=;\n"+separated(";"),
		separated(";", "1234.5", "1234,5"), separated(";", "1234.5", "1.234,5"), separated(";", "1234.5", "1\u00a0234,5"),
		with("1234.5", `"1,234.5"`), with("1234.5", "1.2345E+03"), with("true", "TRUE"), with("name", " name "), with(`""b""`, `\"b\"`),
		with("1234.5", `"$1,234.50"`, "-7", "($7.00)"), with("1234.5", "$ 1234.5", "-7", "-$7"), with("-7", "(7)"), with("-7", "7-"), with("-7", "\u22127"),
		separated(";", "1234.5", "1.234,50\u00a0€", "-7", "-7,00\u00a0€"), with("1234.5", "1234.5 kg", "-7", "-7 kg"), with("1234.5", "１２３４．５", "-7", "－７"),
		with("1234.5", "+1234.5"), with("1234.5", "1'234.50"), separated(";", "1234.5", "1 234,50"), with("2024-01-31", `"Wednesday, January 31, 2024"`),
		with("ok\n", "ok\n,,$,,\n"), with("ok\n", "ok\n-,-,[mmHg],(UTC),-\n"),
		with("01067", `"01067"`, "-7", `"-7"`, "zip", `"zip"`), with("\n", ",\n"), with("e\n", "e,\n"), clean+",,,,\n,,,,\n",
		"Sales\n\n"+clean, "Sales,,,,\n,,,,\n"+clean, "Report,Sales\nMade,2024-01-01\n"+clean, "# Sales, all of them\n"+separated(";"),
		with("2024-01-31", "31/01/2024", "2024-02-03", "03/02/2024"), with("2024-01-31", "1/31/24", "2024-02-03", "2/3/24"),
		with("2024-01-31", "31.01.2024", "2024-02-03", "3.2.2024"), with("2024-01-31", "2024/01/31", "2024-02-03", "2024/2/3"),
		with("2024-01-31", "31-Jan-24", "2024-02-03", `"February 3, 2024"`),
	) {
		f.expect(want, plain, f.put("s.CSV", text))
	}
}

func TestCSVColumnsAndFlaws(t *testing.T) {
	f := start(t)
	for text, want := range map[string]string{
		"1,x\n2,y\n":                      "column0 BIGINT 1|2; column1 VARCHAR x|y",
		"a,A,\n1,2,3\n":                   "a BIGINT 1; A_1 BIGINT 2; column2 BIGINT 3",
		"a,b\n":                           "a VARCHAR ; b VARCHAR ",
		"a,b\n\"x\r\ny\", z \n\"\",5\"\n": "a VARCHAR x\r\ny|NULL; b VARCHAR  z |5\"",
		"a,b\n'x,y','z'\n":                "a VARCHAR x,y; b VARCHAR z",
		"a\tb\n\"x\" y\t1\n":              `a VARCHAR "x" y; b BIGINT 1`,
		"a\nx;y\nz\n":                     "a VARCHAR x;y|z",
		"a,b,c\n9223372036854775808,+49,\"1,2\"\n":                  "a HUGEINT 9223372036854775808; b VARCHAR +49; c VARCHAR 1,2",
		"a,b\nNaN,2023-02-29\n-0.0,1.2.10\n":                        "a DOUBLE nan|-0.0; b VARCHAR 2023-02-29|1.2.10",
		"a,b\n1969-12-31,9:05 PM\n2000-02-29T01:02:03.5,00:00:01\n": "a TIMESTAMP 1969-12-31 00:00:00|2000-02-29 01:02:03.5; b TIME 21:05:00|00:00:01",
		"a\n2024-01-01 00:00:00-01:30\n":                            "a TIMESTAMP WITH TIME ZONE 2024-01-01 01:30:00+00",
		"a,b\n03/04/2026,12/31/2026\n":                              "a DATE 2026-03-04; b DATE 2026-12-31",
		"a;b\n1.234;0,5\n":                                          "a BIGINT 1234; b DOUBLE 0.5",

		"a,b,c,d\n$5,1990s,5%,$007\n€6,1980s,6,$1\n": "a VARCHAR $5|€6; b VARCHAR 1990s|1980s; c VARCHAR 5%|6; d VARCHAR $007|$1",
		"a,b,c,d\n3,3,3,3\n1-2,(5,--5,$\n":           "a VARCHAR 3|1-2; b VARCHAR 3|(5; c VARCHAR 3|--5; d VARCHAR 3|$",
		"a,b\n $-  ,123 456 789\n$.25,+49\n":         "a DOUBLE 0.0|0.25; b VARCHAR 123 456 789|+49",
		"a;b\n1,5;x,y\n2,5;z,w\n":                    "a DOUBLE 1.5|2.5; b VARCHAR x,y|z,w",
		"a;b\n7,q;x\n8,r;y\n":                        "a VARCHAR 7,q|8,r; b VARCHAR x|y",
		"a,b\nx,m\ny,1\n":                            "a VARCHAR x|y; b VARCHAR m|1",
		"a,b\nn/a,NA\n1,2\n":                         "a VARCHAR n/a|1; b VARCHAR NA|2",

		"a\n25%\n":                    "!percent_as_fraction",
		"a\n(212)\n":                  "!a negative number or a label",
		"a,b\nmmHg,bpm\n1,2\n":        "!line 2 of t.csv looks like a row of units",
		"a\n03/04/2026\n":             "!dateformat",
		"a;b\n1,234;x\n":              "!decimal_separator",
		"a;b\n1.234;x\n":              "!decimal_separator",
		"a,b\n1,2\nTotal,2\n":         "!line 3 of t.csv looks like a row of totals",
		"a,b\n1,2\n\n3\n":             "!line 4 of t.csv has 1 of",
		"a,b\n1,2,3\n4,5,6\n":         "!line 2 of t.csv has 3 of",
		"a,b\n1,\"x\ny\"\n2,\"z\n":    "!line 4 of t.csv opens a quote",
		"\"a\"x,b\n":                  "!line 1 of t.csv has text after",
		"a,b\né,\xff\n":               "!line 2 of t.csv is not UTF-8",
		"a\n\xcc\xee\xf1\xea\xe2\xe0": "!encoding",
		" \n":                         "!t.csv is empty",
		gzipped("a\n1\n")[:20]:        "!t.csv is damaged or cut short",
	} {
		f.expect(want, plain, f.put("t.csv", text))
	}
}

func TestCSVOptions(t *testing.T) {
	typed := func(name string, t plan.Type) []reading.Typed { return []reading.Typed{{Name: name, Type: t}} }
	f := start(t)
	for _, c := range []struct {
		text, want string
		options    reading.Options
	}{
		{"a\n03/04/2026\n", "a DATE 2026-04-03", reading.Options{DateFormat: "%d/%m/%Y"}},
		{"a\n202604031200\n", "a TIMESTAMP 2026-04-03 12:00:00", reading.Options{TimestampFormat: "%Y%m%d%H%M"}},
		{"a;b\n1,234;x\n", "a DOUBLE 1.234; b VARCHAR x", reading.Options{DecimalMark: ','}},
		{"x\ny\na:\"b\n", "p VARCHAR a; column1 VARCHAR \"b",
			reading.Options{Skip: new(int64(2)), Delimiter: new(byte(':')), Quote: new(byte(0)), Header: new(false), Names: []string{"p"}}},
		{"a,b\n1,NA\n\"\",2\n", "a VARCHAR 1|; b BIGINT NULL|2", reading.Options{Nulls: []string{"NA"}, KeepQuotedNulls: true}},
		{"a,b\n1\n,\n", "a VARCHAR 1|NULL; b VARCHAR NULL|NULL", reading.Options{PadRows: true, KeepEmptyRows: true, AllText: true}},
		{"a,b\n1,2\nTotal,2\n", "a BIGINT 1; b BIGINT 2", reading.Options{Footer: new(true)}},
		{"a,b\nmmHg,bpm\n1,2\n", "a BIGINT 1; b BIGINT 2", reading.Options{UnitsRow: new(true)}},
		{"a,b\n,kg\n1,2\n", "a BIGINT NULL|1; b VARCHAR kg|2", reading.Options{UnitsRow: new(false)}},
		{"a;b\n7%;12,5 %\n", "a DOUBLE 0.07; b DOUBLE 0.125", reading.Options{PercentAsFraction: new(true)}},
		{"a\n7%\n", "a BIGINT 7", reading.Options{PercentAsFraction: new(false)}},
		{"a\n(212)\n$1.5\n", "a DECIMAL(4,1) -212.0|1.5", reading.Options{Types: typed("a", plan.DecimalOf(4, 1))}},
		{"a\n7%\n", "!line 2 of t.csv", reading.Options{Types: typed("a", plan.Of(plan.Float64))}},
		{"a\n\xcc\xee\xf1\xea", "a VARCHAR Моск", reading.Options{Encoding: "windows-1251"}},
		{"a\n007.256\n", "a DECIMAL(4,2) 7.26", reading.Options{Types: typed("A", plan.DecimalOf(4, 2))}},
		{"1|\n2|\n", "n TINYINT 1|2", reading.Options{Types: typed("n", plan.Of(plan.Int8)), OnlyTyped: true}},
		{"a\n1\n300\n", `!line 3 of t.csv has "300" in column "a"`, reading.Options{Types: typed("a", plan.Of(plan.Int8))}},
		{"a\n1\n300\n2,3\n", "a TINYINT 1", reading.Options{Types: typed("a", plan.Of(plan.Int8)), IgnoreErrors: true}},
		{"a\n03/04/2026\n", "!not clearly a DATE", reading.Options{Types: typed("a", plan.Of(plan.Date))}},
		{"a\n1\n", "!no such column", reading.Options{Types: typed("b", plan.Of(plan.Date))}},
	} {
		f.expect(c.want, c.options, f.put("t.csv", c.text))
	}
}

// The text is larger than the budget, and its blocks end inside quotes and between CR and LF.
func TestLargeInputIsCheckedToItsEnd(t *testing.T) {
	const rows = 30000
	var text strings.Builder
	var numbers, notes []string
	text.WriteString("n,note\r\n")
	for i := range rows {
		note := strings.Repeat("a,\n", i%47) + `"`
		fmt.Fprintf(&text, "%d,\"%s\"\"\r\n", i, note)
		numbers, notes = append(numbers, fmt.Sprint(i, ".0")), append(notes, note)
	}
	long := strings.Repeat("x", 20000)
	text.WriteString("0.5," + long + "\r\n")
	want := "n DOUBLE " + strings.Join(numbers, "|") + "|0.5; note VARCHAR " + strings.Join(notes, "|") + "|" + long
	f := start(t)
	f.expect(want, plain, f.put("t.csv", text.String()))
	f.expect(fmt.Sprintf("!line %d of t.csv has 1 of", strings.Count(text.String(), "\n")+1), plain, f.put("t.csv", text.String()+"1\r\n"))
	f.expect("!line 3 of t.csv starts a row of more than", plain, f.put("t.csv", "a\nb\n\""+strings.Repeat(long, 20)))

	r, w, err := os.Pipe()
	f.must(err)
	defer func(old *os.File) { os.Stdin = old }(os.Stdin)
	os.Stdin = r
	go func() {
		_, _ = io.WriteString(w, text.String())
		_ = w.Close()
	}()
	f.expect(want, plain, "-")
	if f.disk.InUse() == 0 {
		t.Error("nothing spilled")
	}
	f.expect(want, plain, "/dev/stdin")
}
