// Command mull-hook is "mull hook" alone. It links no UI code, whose start-up would
// cost every prompt tens of milliseconds. It takes no arguments and always exits 0.
package main

import (
	"os"

	"mull/internal/integrate/hooks"
)

func main() { hooks.Run(os.Stdin, os.Stdout) }
