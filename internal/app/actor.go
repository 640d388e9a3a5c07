package app

import (
	"errors"

	"mull/internal/host/hosts"
)

// Actor is who asks mull to do something. The zero value is a person.
type Actor struct {
	// IsAgent is set for a coding agent, whose lessons nobody need have seen.
	IsAgent bool
	// Session is the agent's session that the request comes from, if that is known.
	Session string
}

// ActorOfProcess returns who started this process, as its environment shows.
func ActorOfProcess() Actor {
	return Actor{IsAgent: hosts.CalledByAnAgent(), Session: hosts.CurrentSession()}
}

var errStaysPrivate = errors.New(`an agent's lesson stays private until "mull lesson share" is run`)

// mayShare reports whether a lesson may go into the repository as it is written, and warns if not.
func (a *App) mayShare() bool {
	if a.Actor.IsAgent {
		a.Listener.Warn(errStaysPrivate)
	}
	return !a.Actor.IsAgent
}
