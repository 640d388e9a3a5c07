package claude

import "context"

// Probe is Host.Probe.
func Probe(ctx context.Context) (string, error) { return Host{}.Probe(ctx) }
