//go:build chaos

package clock

import (
	"os"
	"time"
)

// OffsetVariable holds a duration by which the chaos test sets this build's clock wrong.
const OffsetVariable = "MULL_CHAOS_CLOCK"

// System returns the machine's clock, moved by OffsetVariable. Files still get the real time.
func System() Clock {
	offset, _ := time.ParseDuration(os.Getenv(OffsetVariable))
	return func() time.Time { return time.Now().Add(offset) }
}
