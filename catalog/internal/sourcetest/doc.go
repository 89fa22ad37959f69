// Package sourcetest gives the tests of catalog and its readers a Source of known values, and pools that must end empty.
// Only tests import it.
//
// A Source may be read concurrently. The columns that it gives belong to the caller; Values only borrows one.
package sourcetest
