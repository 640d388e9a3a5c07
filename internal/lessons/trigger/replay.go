package trigger

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/text"
	"mull/internal/text/redact"
)

// Replay is what a trigger would have done in past sessions.
type Replay struct {
	Trigger  Trigger `json:"trigger"`
	Sessions int     `json:"sessions"`
	// Occasions counts the trigger's moments, and Fired those at which it would have held the agent.
	Occasions     int `json:"occasions"`
	Fired         int `json:"fired"`
	FiredSessions int `json:"fired_sessions"`
	// Examples are the newest firings.
	Examples []Example `json:"examples"`
}

// Example is one firing.
type Example struct {
	Session string    `json:"session"`
	Line    int       `json:"line"`
	Time    time.Time `json:"time"`
	// What is the command, the file, or the reply that ended a turn.
	What string `json:"what"`
}

// Occasion is a trigger's moment in a past session.
type Occasion struct {
	record string
	// firing is nil if the trigger let it pass.
	firing *Example
}

// OccasionsIn follows a trigger through one session's steps.
func OccasionsIn(t Trigger, session string, steps []Step) (found []Occasion) {
	w := NewWatch(t)
	for _, step := range steps {
		isOccasion := step.kind == before && w.IsOccasion(step.act)
		if w.follow(step) {
			example := Example{Session: session, Line: step.Line, Time: step.Time, What: w.describe(step.act)}
			found = append(found, Occasion{record: step.Record, firing: &example})
		} else if isOccasion {
			found = append(found, Occasion{record: step.Record})
		}
	}
	return found
}

func (w *Watch) describe(act Act) string {
	const longest = 200
	what := act.call.Command
	switch {
	case act.isStop:
		what = act.reply
	case w.Edit != "":
		what = strings.Join(act.Files, ", ")
	}
	// The copy lets go of the transcript's line.
	return strings.Clone(redact.Clip(text.Line(what), longest))
}

// Tally adds up the occasions of each session. What a fork has copied counts once, for the first session that has it.
func Tally(t Trigger, sessions [][]Occasion) Replay {
	const mostExamples = 10
	r := Replay{Trigger: t, Sessions: len(sessions), Examples: []Example{}}
	counted := map[string]bool{}
	for _, occasions := range sessions {
		firedBefore := r.Fired
		for _, occasion := range occasions {
			if counted[occasion.record] {
				continue
			}
			counted[occasion.record] = true
			r.Occasions++
			if occasion.firing != nil {
				r.Fired++
				r.Examples = append(r.Examples, *occasion.firing)
			}
		}
		if r.Fired > firedBefore {
			r.FiredSessions++
		}
	}
	slices.SortStableFunc(r.Examples, func(a, b Example) int { return b.Time.Compare(a.Time) })
	r.Examples = r.Examples[:min(len(r.Examples), mostExamples)]
	return r
}

// Summary is such as "would have held 54 of 116 commits, in 31 of 80 sessions".
func (r Replay) Summary() string {
	if r.Sessions == 0 {
		return "has no past session to be tried on"
	}
	sessions := text.Count(r.Sessions, "session")
	if r.Occasions == 0 {
		return fmt.Sprintf("would have had no occasion in %s", sessions)
	}
	occasions := text.Count(r.Occasions, r.Trigger.occasionNoun())
	return fmt.Sprintf("would have held %d of %s, in %d of %s", r.Fired, occasions, r.FiredSessions, sessions)
}

func (t Trigger) occasionNoun() string {
	switch {
	case t.Stop:
		return "turn"
	case t.Edit != "":
		return "edit"
	case t.Command == "git commit":
		return "commit"
	}
	return "run"
}

// Warning says why the trigger would nag, or is "".
func (r Replay) Warning() string {
	const fewest = 8
	hasExcuse := r.Trigger.UnlessRan != "" || r.Trigger.UnlessEdited != ""
	switch {
	case r.Fired < fewest:
		return ""
	case r.Fired > 2*r.Sessions:
		return "It would nag: more than twice a session."
	case hasExcuse && r.Fired*10 >= r.Occasions*9:
		return "It would nag: it fires nearly every time, so the step may be done in a way that it does not know."
	case r.FiredSessions*4 > r.Sessions*3:
		return "It would nag: it fires in nearly every session."
	}
	return ""
}

// Verdict is the summary as a sentence, with any warning.
func (r Replay) Verdict() string { return strings.TrimSpace("It " + r.Summary() + ". " + r.Warning()) }
