// Package chaos is one test: hooks, the browser and commands work side by side on one store, through
// kills, a full disk, a read-only disk and a clock that jumps. It runs on Linux.
package chaos
