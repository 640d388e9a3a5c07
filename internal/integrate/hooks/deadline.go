//go:build !patient

package hooks

import "time"

const (
	deadline = 800 * time.Millisecond
	// catchUpTime is how much longer a session's start may take, for commits and pages that are new.
	catchUpTime = 1200 * time.Millisecond
)
