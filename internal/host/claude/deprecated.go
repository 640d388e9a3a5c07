package claude

import "context"

// MaxPromptLength is Host.MaxPromptLength.
const MaxPromptLength = 10_000

// Probe is Host.Probe.
func Probe(ctx context.Context) (string, error) { return Host{}.Probe(ctx) }
