package host

// Installer wires mull into a host's own settings, and takes it out again.
type Installer interface{}
