// Command gqe runs SQL on an NVIDIA GPU, or on the CPU where there is none. docs/cli.md is its manual.
//
// Results go to standard output, and progress and notices to standard error. The exit code is 0 when done, 1 if the query
// or its input is at fault or a budget cannot be met, 2 for wrong usage, 70 for a bug in gqe, and 130 if interrupted.
package main

import "github.com/gqe/gqe/internal/cli"

func main() { cli.Main() }
