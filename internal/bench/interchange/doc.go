// Package interchange has only tests. They write queries as Substrait, and check the plans in gqe itself and, with
// GQE_FULL=1, in substrait-validator and DataFusion, which "make test-full" installs.
package interchange
