// Package host is the seam between mull and the coding agent that it lives in.
//
// Host is the one interface, and each of its parts has a file here. A folder for each host
// holds all that is particular to it: its flags, payloads, settings and transcripts.
// Only package hosts imports those folders, so the rest of mull cannot come to depend on one.
package host

import "mull/internal/host/transcript"

// Host is a coding agent that mull can live in.
type Host interface {
	transcript.Source
	Surroundings
	Hooks
	Agent
	Models
	Governed
	Instructed
	Installer
}
