// Package parallel shares work between cores. A panic is raised in the caller, where a hook can catch it.
package parallel

import (
	"runtime"
	"sync"
)

// Start begins some work, and returns the wait for its result.
func Start[T any](work func() T) (wait func() T) {
	result := sync.OnceValue(work)
	go func() {
		// OnceValue keeps a panic, and raises it again for whoever waits.
		defer func() { _ = recover() }()
		result()
	}()
	return result
}

// Map returns what work makes of each item, in their order.
func Map[T, R any](items []T, work func(T) R) []R {
	const mostWorkers = 4
	results := make([]R, len(items))
	workers := min(runtime.GOMAXPROCS(0), mostWorkers, len(items))
	waits := make([]func() bool, workers)
	for first := range workers {
		waits[first] = Start(func() bool {
			for i := first; i < len(items); i += workers {
				results[i] = work(items[i])
			}
			return true
		})
	}
	for _, wait := range waits {
		wait()
	}
	return results
}
