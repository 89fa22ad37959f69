// Package sql turns SQL text into a plan, with the meaning, column names and result types that DuckDB gives it.
// It is one of the engine's insides and may change in any release. docs/sql.md and docs/sources.md describe the language.
//
// Package syntax parses, and this package binds: it resolves names, and has package functions type each call.
// A query becomes a relation; FROM becomes a source, whose namespace holds the names that expressions see; and a scope
// says where an expression stands, which decides what a name or an aggregate in it refers to.
//
// To add a construct, give it a node in package syntax and a case in binder.body, binder.source or binder.form. A table
// function is a row of tableFunctions, and a type a row of typeKinds.
//
// A statement that returns no rows is bound to an Action, which the engine carries out. Trees from other texts, such as a
// view's, are bound through elsewhere.
//
// The package owns no buffers. A Statement is read-only, and may be bound any number of times at once.
package sql
