//go:build e2e

package e2e

// isolate does nothing: macOS has no network namespaces.
func isolate() error { return nil }
