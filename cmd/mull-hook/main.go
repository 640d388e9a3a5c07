// Command mull-hook is "mull hook" alone. It links no UI code, whose start-up would
// cost every prompt tens of milliseconds. Its one argument, if any, names the host. It always exits 0.
package main

import (
	"os"
	"runtime/debug"

	"mull/internal/integrate/hooks"
	"mull/internal/system/clock"
)

func main() {
	// A hook is over in a moment, and collecting garbage would take a good part of that.
	// An updater may read gigabytes, and so collects, though less often than is usual.
	if hooks.IsUpdater() {
		debug.SetGCPercent(200)
	} else {
		debug.SetGCPercent(-1)
	}
	debug.SetMemoryLimit(256 << 20)
	hooks.Run(os.Args[1:], os.Stdin, os.Stdout, clock.System())
}
