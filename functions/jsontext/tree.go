package jsontext

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/functions/draft"
)

// This file has what goes down a value by recursion, and so has no twin on the device. Its arguments are minified.

// Pretty writes a value with each child on a line of its own.
func Pretty(w *draft.Writer, v string, depth int) {
	count := 0
	for key, child := range Children(v) {
		if count++; count == 1 {
			w.Byte(v[0])
		} else {
			w.Byte(',')
		}
		w.Byte('\n')
		if w.Repeat("    ", depth+1); key != "" {
			w.Text(key + ": ")
		}
		Pretty(w, child, depth+1)
	}
	if count == 0 {
		w.Text(v)
		return
	}
	w.Byte('\n')
	w.Repeat("    ", depth)
	w.Byte(v[0] + 2)
}

// Contains reports whether a value, or any within it, has all that a needle has.
func Contains(v, needle string) bool {
	return covers(v, needle) || anyChild(v, func(_, child string) bool { return Contains(child, needle) })
}

func covers(v, needle string) bool {
	if KindOf(v) < Array || KindOf(v) != KindOf(needle) {
		return v == needle
	}
	return !anyChild(needle, func(wantedKey, wanted string) bool {
		return !anyChild(v, func(key, child string) bool { return key == wantedKey && covers(child, wanted) })
	})
}

func anyChild(v string, holds func(key, child string) bool) bool {
	for key, child := range Children(v) {
		if holds(key, child) {
			return true
		}
	}
	return false
}

// byKey lists the keys of objects in the order of their first use, and the children that each has.
func byKey(values ...string) (keys []string, children map[string][]string) {
	children = map[string][]string{}
	for _, v := range values {
		for key, child := range Children(v) {
			if children[key] == nil {
				keys = append(keys, key)
			}
			children[key] = append(children[key], child)
		}
	}
	return keys, children
}

// Merge applies a patch, as RFC 7396 has it. As in DuckDB, the members that it changes move to the end, and a whole
// value that is no object becomes the patch, nulls and all.
func Merge(v, patch string) string {
	if KindOf(v) != Object {
		return patch
	}
	return merge(v, patch)
}

func merge(v, patch string) string {
	if KindOf(patch) != Object {
		return patch
	}
	if KindOf(v) != Object {
		v = ""
	}
	_, old := byKey(v)
	_, changes := byKey(patch)
	var members []string
	for key, child := range Children(v) {
		if changes[key] == nil {
			members = append(members, key+":"+child)
		}
	}
	for key, change := range Children(patch) {
		if change != "null" {
			members = append(members, key+":"+merge(append(old[key], "")[0], change))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// Structure is the shape that values share, with the name of a type in place of each scalar.
func Structure(values ...string) string {
	values = slices.DeleteFunc(values, func(v string) bool { return v == "null" })
	var kinds []Kind
	for _, v := range values {
		kinds = append(kinds, KindOf(v))
	}
	slices.Sort(kinds)
	kinds = slices.Compact(kinds)
	keys, children := byKey(values...)
	switch {
	case len(kinds) == 0:
		return `"NULL"`
	case slices.Equal(kinds, []Kind{Unsigned, Signed}):
		return `"HUGEINT"`
	case kinds[0] >= Unsigned && kinds[len(kinds)-1] == Float:
		return `"DOUBLE"`
	case len(kinds) > 1 || kinds[0] == Object && keys == nil:
		return `"JSON"`
	case kinds[0] == Array:
		return "[" + Structure(children[""]...) + "]"
	case kinds[0] == Object:
		for i, key := range keys {
			keys[i] = key + ":" + Structure(children[key]...)
		}
		return "{" + strings.Join(keys, ",") + "}"
	}
	return `"` + KindNames[kinds[0]] + `"`
}
