// Package chaos is one test: hooks, the browser and commands work side by side on one store, through
// kills, a full disk, a read-only disk and a clock that jumps. Run it with "make chaos", on Linux.
//
// A seed decides who is killed and when, how the clock jumps and how full the disk gets. It is fixed
// unless SEED gives another. How the processes interleave is still up to the machine.
package chaos
