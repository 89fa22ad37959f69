package syntax

import (
	"testing"

	"github.com/gqe/gqe/internal/fault"
)

func TestNotNullEndsADefault(t *testing.T) {
	statements, err := Parse("create table t (a int default 1 + 2 not null, b bool default (1 not null), c bool default 1 is not null, d int not null)")
	if err != nil {
		t.Fatal(err)
	}
	columns := statements[0].Command.(*CreateTable).Columns
	for i, want := range []string{"(1 + 2)", "(1 IS NOT NULL)", "(1 IS NOT NULL)"} {
		if c := columns[i]; Format(c.Default) != want || c.NotNull != (i == 0) || !columns[3].NotNull {
			t.Errorf("%s has the default %s, and NotNull is %t", c.Name.Text, Format(c.Default), c.NotNull)
		}
	}
}

func TestStatementErrors(t *testing.T) {
	checkErrors(t, fault.Query, [][2]string{
		{"create §tabel t (a int)", "TABLE, VIEW or INDEX"},
		{"create table t (§a, b)", "needs a type"},
		{"create table §t (unique (a))", "at least one column"},
		{"create table §t (a int default ?)", "cannot have parameters"},
		{"create view v as §select ?", "cannot have parameters"},
		{"create or replace table §if not exists t (a int)", "cannot both hold"},
		{"insert §t values (1)", "INTO"},
		{"set a §1", "TO"},
		{"prepare p as §execute p", "a query"},
	})
	checkErrors(t, fault.Unsupported, [][2]string{
		{"create §macro f(x) as x", "CREATE MACRO"},
		{"create table t (a int, b §as (a))", "generated column"},
		{"insert or §ignore into t values (1)", "INSERT OR IGNORE"},
		{"insert into t values (1) §returning *", "RETURNING"},
		{"update t set a = 1 §from u", "UPDATE with FROM"},
		{"explain §drop table t", "anything but a query"},
		{"set §variable x = 1", "a variable"},
		{"with x as (select 1) §insert into t from x", "INSERT after WITH, or inside a query,"},
		{"§begin", "BEGIN statement"},
	})
}
