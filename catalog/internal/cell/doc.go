// Package cell finds the type of a column of text, and reads its values. It is one of the engine's insides.
//
// A value fits some readings, such as "an integer" or "a date with the day first". A column has those that all its values
// fit, so one odd value anywhere widens it, and blocks and files can be checked in any order. A Parser is read-only, keeps
// none of the text that it is lent, and may be used concurrently.
package cell
