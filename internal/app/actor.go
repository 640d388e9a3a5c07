package app

import (
	"errors"

	"mull/internal/host/hosts"
	"mull/internal/lessons"
)

// Actor is who asks mull to do something. The zero value is a person, as the browser's always is.
//
// The actor matters only to changes that bring new text into a lesson, since nobody need have read an agent's:
//   - Its new lesson must pass the gate (Gated).
//   - What it adds or ingests stays private, though it asks to share (mayShare).
//   - Its rewrite of a shared lesson stays private (writeAsActor).
//   - It cannot write, reword, activate or remove a standing rule, except by quoting the user (mayDecideOn, AddSaid).
//   - A trigger that it sets, changes or removes is only proposed (SetTrigger).
//
// Otherwise promoting, closing, merging, sharing and deleting bring no new text. They are decisions about lessons that
// exist, and count as the user's even if an agent runs the command (writeAsPerson). No MCP tool makes them.
type Actor struct {
	// IsAgent is set for a coding agent.
	IsAgent bool
	// Session is the agent's session that the request comes from, if that is known.
	Session string
}

// ActorOfProcess returns who started this process, as its environment shows.
func ActorOfProcess() Actor {
	return Actor{IsAgent: hosts.CalledByAnAgent(), Session: hosts.CurrentSession()}
}

// Gated reports whether a lesson must pass the gate: an agent's always must, and so must any that makes claims.
func (a *App) Gated(lesson NewLesson) bool { return a.Actor.IsAgent || lesson.Claims != nil }

var errStaysPrivate = errors.New(`an agent's lesson stays private until "mull lesson share" is run`)

// mayShare reports whether a lesson may go into the repository as it is written, and warns if not.
func (a *App) mayShare() bool {
	if a.Actor.IsAgent {
		a.Listener.Warn(errStaysPrivate)
	}
	return !a.Actor.IsAgent
}

// writeAsActor makes a change to the lessons that reaches the repository only if a person is asking.
func (a *App) writeAsActor(change func(*lessons.Change) error) (lessons.Undo, error) {
	if a.Actor.IsAgent {
		return a.Lessons.Unreviewed(change)
	}
	return a.Lessons.ForPerson(change)
}

// writeAsPerson makes a change to the lessons that may reach the repository, whoever is asking.
func (a *App) writeAsPerson(change func(*lessons.Change) error) (lessons.Undo, error) {
	return a.Lessons.ForPerson(change)
}
