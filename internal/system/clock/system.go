//go:build !chaos

package clock

import "time"

// System returns the clock that mull's programs run on.
func System() Clock { return time.Now }
