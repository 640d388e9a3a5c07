//go:build patient

package hooks

import (
	"os"
	"time"
)

// Tests build mull with these deadlines, so that a busy machine fails none of them.
// A test of giving up asks for short ones.
var deadline, catchUpTime = testDeadlines()

func testDeadlines() (time.Duration, time.Duration) {
	if os.Getenv("MULL_TEST_REAL_DEADLINES") != "" {
		return 800 * time.Millisecond, 1200 * time.Millisecond
	}
	return 30 * time.Second, 30 * time.Second
}
