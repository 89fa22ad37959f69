// Package workload holds lists of named queries and their right answers: TPC-H's, and those in a user's file.
// It runs nothing and keeps no state. It is one of the engine's insides, and the engine proper never imports it.
package workload
