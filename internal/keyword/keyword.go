// Package keyword has DuckDB's keywords, as its duckdb_keywords() lists them, for the parser and for the names of
// columns and types. It is one of the engine's insides. Nothing changes after start-up, so all may run concurrently.
package keyword

import "strings"

// Reserved words name nothing unless they are quoted.
var Reserved = Set(`
	all analyse analyze and any array as asc asymmetric both case cast check collate column constraint create default
	deferrable desc describe distinct do else end except false fetch for foreign from group having in initially intersect
	into lambda lateral leading limit not null offset on only or order pivot pivot_longer pivot_wider placing primary
	qualify references returning select show some summarize symmetric table then to trailing true union unique unpivot using
	variadic when where window with`)

// FunctionOnly words may name a function, but no column or table.
var FunctionOnly = Set(`
	anti asof at authorization binary by collation concurrently cross freeze full glob ilike inner is isnull join left like
	natural notnull outer overlaps positional right semi similar tablesample unpack verbose`)

// unreserved words may name anything. They matter only because Quote quotes them.
var unreserved = Set(`
	abort absolute access action add admin after aggregate also alter always approx assertion assignment attach attribute
	backward before begin between bigint bit boolean cache call called cascade cascaded catalog centuries century chain char
	character characteristics checkpoint class close cluster coalesce columns comment comments commit committed compression
	configuration conflict connect connection constraints content continue conversion copy cost csv cube current cursor
	cycle data database day days deallocate dec decade decades decimal declare defaults deferred definer delete delimiter
	delimiters depends destroy detach dictionary disable discard disconnect distance document domain double drop each enable
	encoding encrypted enum error escape event exact exclude excluding exclusive execute exists explain export export_state
	extension extensions external extract family filter first float following force forward function functions generated
	global grant granted grouping grouping_id groups handler header hold hour hours identity if ignore immediate immutable
	implicit import include including increment index indexes inherit inherits inline inout input insensitive insert install
	instead int integer interval invoker isolation json key label language large last leakproof level listen load local
	location lock locked logged macro map mapping match matched materialized maxvalue merge method microsecond microseconds
	millennia millennium millisecond milliseconds minute minutes minvalue mode month months move name names national nchar
	nearest new next no none nothing notify nowait nullif nulls numeric object of off oids old operator option options
	ordinality others out over overlay overriding owned owner parallel parser partial partition partitioned passing password
	percent persistent plans policy position pragma preceding precision prepare prepared preserve prior privileges
	procedural procedure program publication quarter quarters quote range read real reassign recheck recursive ref
	referencing refresh register reindex relative release rename repeatable replace replica reset resource resources respect
	restart restrict returns revoke role rollback rollup row rows rule sample savepoint schema schemas scope scroll search
	second seconds secret secure security sequence sequences serializable server session set setof sets share similarity
	simple skip smallint snapshot sorted source sql stable standalone start statement statistics stdin stdout storage stored
	strict strip struct subscription substring sysid system tables tablespace target temp template temporary text ties time
	timestamp transaction transform treat trigger trim truncate trusted try_cast tuple type types unbounded uncommitted
	unencrypted unknown unlisten unlogged until update use user vacuum valid validate validator value values varchar
	variable varying version view views virtual volatile week weeks whitespace within without work wrapper write xml
	xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable year
	years yes zone`)

// Set has each of some words that spaces separate.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

// Quote spells a name as DuckDB does: in double quotes, unless it is plain and no keyword.
func Quote(name string) string {
	key := strings.ToLower(name)
	plain := !Reserved[key] && !FunctionOnly[key] && !unreserved[key]
	for i, c := range []byte(name) {
		plain = plain && ('a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || i > 0 && '0' <= c && c <= '9')
	}
	if plain {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
