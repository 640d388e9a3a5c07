// Package journal is the log of what recall did for each task: enough to explain it, and to measure it.
// It holds numbers and ids, and no words of any session.
package journal

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/project"
	"mull/internal/project/state"
)

// Kind is a kind of entry.
type Kind string

// The kinds. The last three are said to the agent during a task.
const (
	Prompt Kind = "prompt"
	Fix    Kind = "known_fix"
	Loop   Kind = "loop"
	Budget Kind = "budget"
)

// Entry is one moment of a task. Project and Session are hashes.
type Entry struct {
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	Session string    `json:"session"`
	Kind    Kind      `json:"kind"`
	// Lessons, Tasks and Fix are the ids of what was found. Tokens is 0 if nothing was said.
	Lessons []string `json:"lessons,omitempty"`
	Tasks   []string `json:"tasks,omitempty"`
	Fix     string   `json:"fix,omitempty"`
	Tokens  int      `json:"tokens,omitempty"`
	// Drawn is set if chance decided whether to say it, and Withheld if it decided not to.
	Drawn    bool `json:"drawn,omitempty"`
	Withheld bool `json:"withheld,omitempty"`
	// Percent is how much of its budget a task had used.
	Percent int             `json:"percent,omitempty"`
	Advice  json.RawMessage `json:"advice,omitempty"`
}

func log(paths state.Folder) jsondoc.MonthlyLog[Entry] {
	return jsondoc.MonthlyLog[Entry](paths.Journal())
}

// Add logs an entry of a project's session, now.
func Add(paths state.Folder, identity, session string, e Entry, now time.Time) error {
	e.Time = now.UTC().Truncate(time.Millisecond)
	e.Project = project.Hash(identity)
	e.Session = project.Hash(session)
	return log(paths).Append(e.Time, e)
}

// Read returns the entries of a project, or of all for "", from a time on.
func Read(paths state.Folder, identity string, since time.Time) []Entry {
	isWanted := ofProject(identity)
	return log(paths).Read(since, func(e Entry) bool { return isWanted(e) && !e.Time.Before(since) })
}

// ofProject returns the test for a project's entries. All pass it if the identity is "".
func ofProject(identity string) func(Entry) bool {
	hash := project.Hash(identity)
	return func(e Entry) bool { return identity == "" || e.Project == hash }
}

// Forget removes a session's entries. With no session it removes a project's, and with no project all.
func Forget(paths state.Folder, identity, session string) error {
	if session == "" {
		return log(paths).Remove(ofProject(identity))
	}
	hash := project.Hash(session)
	return log(paths).Remove(func(e Entry) bool { return e.Session == hash })
}

// Assign returns the entries of each of a session's tasks, which are given by their starts, in order.
func Assign(entries []Entry, starts []time.Time) [][]Entry {
	assigned := make([][]Entry, len(starts))
	for _, e := range entries {
		next, _ := slices.BinarySearchFunc(starts, e.Time, time.Time.Compare)
		task := next - 1
		if e.Kind == Prompt && isJustBefore(e.Time, starts, next) {
			task = next
		}
		if task >= 0 {
			assigned[task] = append(assigned[task], e)
		}
	}
	return assigned
}

// isJustBefore reports whether a prompt's hook ran for the next task, rather than for the one before.
// A hook may run a moment before the host records its prompt.
func isJustBefore(hookRan time.Time, starts []time.Time, next int) bool {
	const mostEarly = 2 * time.Second
	if next == len(starts) {
		return false
	}
	early := starts[next].Sub(hookRan)
	isNearer := next == 0 || early < hookRan.Sub(starts[next-1])
	return early < mostEarly && isNearer
}

// BySession groups entries, and returns the function that finds a session's.
func BySession(entries []Entry) func(session string) []Entry {
	grouped := map[string][]Entry{}
	for _, e := range entries {
		grouped[e.Session] = append(grouped[e.Session], e)
	}
	return func(session string) []Entry { return grouped[project.Hash(session)] }
}

// Describe says in a line what happened.
func (e Entry) Describe() string {
	var found []string
	for _, id := range e.Lessons {
		found = append(found, "lesson "+id)
	}
	for _, id := range e.Tasks {
		found = append(found, "task "+id)
	}
	if e.Fix != "" {
		found = append(found, "fix "+e.Fix)
	}
	what := strings.Join(found, ", ")
	switch {
	case e.Kind == Loop:
		return "the same call had failed three times with nothing changed"
	case e.Kind == Budget:
		return fmt.Sprintf("the task had used %d%% of its budget", e.Percent)
	case e.Withheld:
		return "withheld, to measure recall: " + what
	case what == "":
		return "nothing"
	default:
		return fmt.Sprintf("%s (%d tokens)", what, e.Tokens)
	}
}

// Label is the entry's word in a story.
func (e Entry) Label() string {
	if e.Kind == Loop || e.Kind == Budget {
		return "alert"
	}
	return "recalled"
}
