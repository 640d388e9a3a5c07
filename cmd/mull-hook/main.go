// Command mull-hook is "mull hook" alone. It links no UI code, whose start-up would
// cost every prompt tens of milliseconds. It takes no arguments and always exits 0.
package main

import (
	"os"

	"mull/internal/hook"
)

func main() { hook.Run(os.Stdin, os.Stdout) }
