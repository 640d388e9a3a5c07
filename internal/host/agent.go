package host

// Agent starts the thought agent.
type Agent interface {
	// Find returns the path of the host's program, or an error that says how to install it.
	Find() (string, error)
}
