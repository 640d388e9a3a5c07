package history

import (
	"fmt"
	"runtime/debug"
)

// BoundMemory is for a process whose job is an update: it collects garbage seldom, but before the heap is large.
func BoundMemory() {
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(46 << 20)
}

// Version changes whenever what the index holds of the scope does.
func (ix *Index) Version(scope Scope) string { return fmt.Sprint(ix.Revision(scope)) }
