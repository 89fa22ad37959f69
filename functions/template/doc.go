// Package template reads the format strings of SQL's printf and format. It is one of the engine's insides, keeps no
// state and owns no buffers.
package template
