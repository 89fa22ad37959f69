// Package destination opens the files and folders that gqe writes, so that each appears whole or not at all. It is one of the
// engine's insides.
//
// What is written stays under a hidden name until Commit. Discard, or the end of the context that it was opened with, removes
// it and leaves what was there before. A File or Folder belongs to one goroutine, and keeps no buffer that it is given.
package destination
