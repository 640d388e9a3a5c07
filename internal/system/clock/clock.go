// Package clock is where mull learns the time. A program makes one Clock and passes it
// down, so that a test can give the same code any other time.
package clock

import "time"

// Clock tells the date and time. A nil Clock is the system's.
type Clock func() time.Time

// At returns a clock that stands still.
func At(moment time.Time) Clock {
	return func() time.Time { return moment }
}

// Now returns the current time.
func (c Clock) Now() time.Time {
	if c == nil {
		return time.Now()
	}
	return c()
}

// Since returns how long ago a moment was.
func (c Clock) Since(moment time.Time) time.Duration {
	return c.Now().Sub(moment)
}

// Stopwatch returns a function that tells how long this process has worked since the call.
// Unlike a Clock, it does not jump when the date is set.
func Stopwatch() func() time.Duration {
	start := time.Now()
	return func() time.Duration { return time.Since(start) }
}
