// Package wanted has sets of one column's values: those that a filter may let through, and those that statistics allow.
// Where the two do not meet, a scan need not read. It is one of the engine's insides.
//
// A Set is never changed once it is made, so it may be shared and used concurrently.
package wanted
