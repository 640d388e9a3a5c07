package trigger

import (
	"regexp"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"mull/internal/history/shell"
)

// Memory is what a trigger knows of a session. It holds none of the session's text.
type Memory struct {
	// Edited is set if a file of AfterEdit has changed since the last commit, and EditedInTurn if any has in this turn.
	Edited       bool `json:"edited,omitempty"`
	EditedInTurn bool `json:"edited_in_turn,omitempty"`
	// Ran is set if UnlessRan has passed since the last such edit.
	Ran bool `json:"ran,omitempty"`
	// Excused is set if a file of UnlessEdited has changed. After a commit, that lasts only until the next edit.
	Excused   bool `json:"excused,omitempty"`
	Committed bool `json:"committed,omitempty"`
	// Reminded names the agents that have been held in this task, and HeldAtStop is set if one was in this turn.
	Reminded   []string `json:"reminded,omitempty"`
	HeldAtStop bool     `json:"held_at_stop,omitempty"`
	// Awaiting is set from a firing until it shows whether the agent complied.
	Awaiting bool `json:"awaiting,omitempty"`
}

// Watch follows a checked trigger through one session.
type Watch struct {
	Trigger
	Memory
	command, unlessRan func() shell.Pattern
	text               func() *regexp.Regexp
}

// NewWatch starts with an empty memory.
func NewWatch(t Trigger) *Watch {
	return &Watch{
		Trigger:   t,
		command:   patternOf(t.Command),
		unlessRan: patternOf(t.UnlessRan),
		text:      sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)" + t.Text) }),
	}
}

func patternOf(words string) func() shell.Pattern {
	return sync.OnceValue(func() shell.Pattern {
		if words == "" {
			return nil
		}
		pattern, _ := shell.ParsePattern(words)
		return pattern
	})
}

// IsOccasion reports whether an act is the trigger's moment, whatever its conditions say.
func (w *Watch) IsOccasion(act Act) bool {
	if act.isStop {
		return w.Stop && w.EditedInTurn
	}
	if act.call.Command != "" && act.runs(w.command()) {
		// This checkout's edits say nothing of a command in another.
		return w.AfterEdit == "" || !act.runsOnlyElsewhere(w.command())
	}
	return anyFits(w.Edit, act.Files)
}

// isBrokenBy reports whether an act is the moment, with every condition met and no excuse.
func (w *Watch) isBrokenBy(act Act) bool {
	if !w.IsOccasion(act) {
		return false
	}
	// A line may edit before it gets to the command.
	then := *w
	if w.Command != "" {
		then.noteEdits(act.Files)
	}
	switch {
	case w.AfterEdit != "" && !then.Edited, then.Excused, then.Ran:
		return false
	case w.Text != "" && !w.text().MatchString(act.text()):
		return false
	case w.Branch != "" && !doublestar.MatchUnvalidated(w.Branch, act.branch()):
		return false
	case w.Command != "":
		isOutdated := w.UnlessRan != "" && w.outdateARun(act.editsBetween(w.unlessRan(), w.command()))
		return isOutdated || slices.ContainsFunc(act.invocations(), w.isUnexcused)
	}
	return true
}

func (w *Watch) isUnexcused(i *shell.Invocation) bool {
	excuses := w.unlessRan().Matches
	return w.command().Matches(i) && !excuses(i) && !slices.ContainsFunc(i.After, excuses)
}

// Fires reports whether the trigger holds an act that is about to happen, and remembers that it did.
// It holds one stop in a turn at most, whatever its action, so that it can never trap the agent.
func (w *Watch) Fires(act Act) bool {
	wasReminded := w.Action == Remind && slices.Contains(w.Reminded, act.Agent)
	if wasReminded || act.isStop && w.HeldAtStop || !w.isBrokenBy(act) {
		return false
	}
	if w.Action == Remind {
		w.Reminded = append(w.Reminded, act.Agent)
	}
	w.HeldAtStop = act.isStop
	w.Awaiting = true
	return true
}

// Happened takes in an act that has ended. It reports whether the agent has thereby ignored a firing.
func (w *Watch) Happened(act Act) (ignored bool) {
	if w.Awaiting && w.IsOccasion(act) {
		ignored = w.isBrokenBy(act)
		w.Awaiting = false
	}
	if act.isStop {
		w.EditedInTurn = false
		return ignored
	}
	// A line that fails, as at its tests, has mostly made its edits first.
	if !act.call.Failed || act.call.Command != "" {
		w.noteEdits(act.Files)
	}
	if w.UnlessRan != "" && act.surelyRan(w.unlessRan()) {
		w.noteRun(act)
	}
	if w.HasMemory() && act.committed() {
		w.Edited = false
		w.Committed = w.Excused
	}
	return ignored
}

func (w *Watch) noteEdits(files []string) {
	if len(files) == 0 {
		return
	}
	w.EditedInTurn = w.Stop
	w.Excused = w.Excused && !w.Committed || anyFits(w.UnlessEdited, files)
	w.Committed = false
	w.Edited = w.Edited || anyFits(w.AfterEdit, files)
	w.Ran = w.Ran && !w.outdateARun(files)
}

// outdateARun takes any edit to do so if there is no AfterEdit, unless the run is what edits must wait for.
func (w *Watch) outdateARun(files []string) bool {
	return anyFits(w.AfterEdit, files) || len(files) > 0 && w.AfterEdit == "" && w.Edit == ""
}

// noteRun lets a failure undo an earlier pass, unless another part of the line may be to blame.
func (w *Watch) noteRun(act Act) {
	switch {
	case act.call.Background:
	case act.passed():
		w.Ran = !w.outdateARun(act.editsBetween(w.unlessRan(), nil))
	case len(act.command.Checks) <= 1 && !act.runs(w.command()):
		w.Ran = false
	}
}

// Prompted begins a turn, and with a new request a task.
func (w *Watch) Prompted(isNewTask bool) {
	w.EditedInTurn = false
	w.HeldAtStop = false
	if isNewTask {
		w.Reminded = nil
		w.Awaiting = false
	}
}
