package claude

import (
	"slices"

	"mull/internal/host/transcript/rawjson"
)

// frontEnds are the entrypoints at which a person types. Most editors and desktop programs of
// other makers come in through sdk-ts. A script comes in through sdk-cli, which is claude -p.
var frontEnds = []string{
	"cli", "sdk-ts", "claude-vscode", "claude-desktop", "claude-desktop-3p", "local-agent",
	"remote", "remote_desktop", "remote_mobile",
}

// keyboardSources are the values of promptSource for what comes from the terminal's own prompt box.
var keyboardSources = []string{"typed", "queued", "suggestion_accepted"}

// sender holds a record's marks of who sent it. Older versions write few of them, or none.
type sender struct {
	entrypoint, origin, promptSource, turnOrigin string
}

// isScripted reports whether the session is driven by a program, as far as its entrypoint tells.
func (s sender) isScripted() bool {
	if s.entrypoint == "sdk-cli" {
		return true
	}
	isVouchedFor := s.origin == "human" || slices.Contains(keyboardSources, s.promptSource)
	return s.entrypoint != "" && !isVouchedFor && !slices.Contains(frontEnds, s.entrypoint)
}

// isMachine reports whether a prompt is a machine's. A mark that is not known to mean a person counts as a machine's.
func (s sender) isMachine() bool {
	switch {
	case s.isScripted():
		return true
	case s.origin != "":
		return s.origin != "human"
	case !slices.Contains([]string{"", "human", "sdk"}, s.turnOrigin):
		return true
	case s.promptSource == "sdk":
		return s.entrypoint == ""
	}
	return s.promptSource != "" && !slices.Contains(keyboardSources, s.promptSource)
}

// startsTurn tells a prompt from the notes that Claude Code puts beside one.
func (s sender) startsTurn() bool { return s.origin != "" || s.promptSource != "" }

// refusal holds a record's marks of why a call was not run.
type refusal struct {
	kind, feedback      string
	beforeRun, byPerson bool
	decision            rawjson.Value
}

const refusedByUser = "user-rejected"

// isAutomatic reports whether a rule, a hook or auto mode refused the call. When a hook also ends
// the turn, the record blames the user, and lacks only the mark that a person's refusal has.
func (r refusal) isAutomatic() bool {
	switch r.decision.Get("source").Text() {
	case "user_reject", "user_abort":
		return false
	case "hook":
		return r.kind != "" && r.decision.Get("decision").Text() == "reject"
	}
	if r.kind == refusedByUser {
		return r.beforeRun && !r.byPerson && r.feedback == ""
	}
	return r.kind != ""
}
