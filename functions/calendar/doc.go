// Package calendar converts between day numbers and the proleptic Gregorian calendar, in which the year before 1 is 0.
// It is one of the engine's insides, and the twin of calendar.cuh. Everything is a plain value, safe to use concurrently.
package calendar
