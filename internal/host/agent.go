package host

import "context"

// Agent starts the thought agent.
type Agent interface {
	// Find returns the path of the host's program, or an error that says how to install it.
	Find() (string, error)
	// Probe returns the program's version if it starts and is logged in. It calls no model.
	Probe(ctx context.Context) (version string, err error)
}
