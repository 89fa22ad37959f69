// Package hive makes columns of the values that are written in folder names. It is one of the engine's insides.
//
// A Key is read-only, and may be used concurrently. The columns that it gives belong to the caller.
package hive
