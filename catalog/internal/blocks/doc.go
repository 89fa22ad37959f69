// Package blocks makes a catalog.Source of text files, for the CSV and JSON readers. It is one of the engine's insides.
//
// A survey cuts each file into blocks of whole rows, and has the reader check them in parallel. Each block is then a part.
// Since a part is read a column at a time, its text and an index of its values stay in a Store's cache for a while, which
// gives them up whenever the host's budget runs short. Text that is lent to a reader is valid only during the call.
// A Store and a Source may be used concurrently.
package blocks
