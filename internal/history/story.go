package history

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"mull/internal/history/shell"
	"mull/internal/text"
)

func oneLine(s string, length int) string {
	return text.Clip(strings.Join(strings.Fields(text.Printable(s)), " "), length)
}

// Friction counts the times that the person had to step in. A rejection's reason is counted as a correction too.
func (s Session) Friction() int { return s.Corrections + s.Rejections + s.Interrupts }

// Verdict is the outcome in a word, or "" if nothing is known.
func (s Session) Verdict() string {
	switch {
	case s.Outcome == Failed:
		return "failing"
	case s.Unfinished:
		return "open"
	case s.Outcome == Passed:
		return "passing"
	}
	return ""
}

// Facts are the session's particulars, for a line under its title.
func (s Session) Facts() []string {
	facts := []string{s.Started.Local().Format("Mon 2006-01-02 15:04")}
	if length := s.Ended.Sub(s.Started); length >= time.Minute {
		facts = append(facts, text.Age(length)+" long")
	}
	facts = append(facts, text.Line(string(s.Agent)), text.Line(s.Branch))
	facts = append(facts, text.Count(s.Messages, "message"), text.Count(s.Calls, "tool call"))
	if s.ForkedFrom != "" {
		facts = append(facts, "forked from "+text.Line(text.ShortID(s.ForkedFrom)))
	}
	return slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
}

// HowToResume gives the command, or says why there is none.
func (s Session) HowToResume() string {
	switch {
	case s.Resume != "":
		return "Resume: " + s.Resume
	case s.SourceLost:
		return "Its transcript has been deleted, so it cannot be resumed."
	case s.Source == fromEntire:
		return "It is known from Entire checkpoints only."
	}
	return "It cannot be resumed."
}

// Count writes a number of signals of this kind.
func (k Kind) Count(n int) string {
	if k == Unfinished {
		return fmt.Sprint(n, " unfinished")
	}
	return text.Count(n, string(k))
}

// Source names where the signal is.
func (s Signal) Source() string {
	if s.Session == "" {
		return "commit " + text.ShortID(s.Commit)
	}
	return fmt.Sprintf("%s:%d", text.ShortID(s.Session), s.Line)
}

// Changes says what was done for a fix.
func (s Signal) Changes() string {
	var parts []string
	if len(s.Files) > 0 {
		parts = append(parts, "edited "+text.Some(s.Files, 3))
	}
	if len(s.Commands) > 0 {
		parts = append(parts, "ran "+text.Some(s.Commands, 2))
	}
	return cmp.Or(strings.Join(parts, "; "), "a subagent worked on it")
}

// Summary is the signal's text, with what makes it clear on its own.
func (s Signal) Summary() string {
	switch s.Kind {
	case Fix:
		if s.Cure != "" {
			return text.Clip(s.Text, 100) + " => known fix: " + s.Cure
		}
		return text.Clip(s.Text, 100) + " => " + s.Changes()
	case HotFile:
		return fmt.Sprintf("%s, edited in %d sessions", s.Text, s.Sessions)
	}
	return s.Text
}

// Beat is a step of a session's story: a task or, if it has a Kind, a signal.
type Beat struct {
	Time    time.Time
	Kind    Kind
	Outcome Outcome
	// Label is a signal's word, and Note is what came of a task.
	Label, Text, Note string
	// Method is how a task was classed, or how recall weighed it. It is for those who study recall.
	Method string
	line   int
}

// Beats tells the story, saying nothing twice.
func (s Story) Beats() (beats []Beat) {
	for _, task := range s.Tasks {
		beats = append(beats, Beat{
			Time: task.Started, Outcome: task.Outcome, line: task.Line,
			Text: Headline(task.Prompt), Note: task.result(), Method: task.method(),
		})
	}
	for _, signal := range s.Signals {
		beats = s.addSignal(beats, signal)
	}
	slices.SortStableFunc(beats, compareBeats)
	sameSignal := func(a, b Beat) bool { return a.Kind != "" && a.Kind == b.Kind && a.Text == b.Text }
	return slices.CompactFunc(beats, sameSignal)
}

// addSignal adds a signal's beat, or labels the beat that already has the same words.
func (s Story) addSignal(beats []Beat, signal Signal) []Beat {
	beat := Beat{
		Time: signal.Time, Kind: signal.Kind, line: signal.Line,
		Label: string(signal.Kind), Text: Headline(signal.Text),
	}
	twin := slices.IndexFunc(beats, func(b Beat) bool {
		return b.line == beat.line && b.Time.Equal(beat.Time) && b.Text == beat.Text
	})
	switch {
	case signal.Kind == Unfinished:
		beat.Time = s.Ended
		beat.line = math.MaxInt // It comes after all else.
	case signal.Kind == Fix:
		beat.Text = signal.Changes()
		note := Headline(strings.NewReplacer("**", "", "## ", "").Replace(signal.Reply))
		if !slices.ContainsFunc(beats, func(b Beat) bool { return b.Note == note }) {
			beat.Note = note
		}
	case twin >= 0 && beats[twin].Kind == "": // It is a correction that began a task.
		beats[twin].Label = beat.Label
		return beats
	case twin >= 0: // It is the reason for a rejection.
		beats[twin].Kind = Correction
		beats[twin].Label = "rejection, correction"
		return beats
	}
	return append(beats, beat)
}

// compareBeats leaves those of one line as they were added: the task, and then its signals.
func compareBeats(a, b Beat) int {
	return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.line, b.line))
}

func (t Task) method() string {
	if len(t.Files) == 0 {
		return ""
	}
	return fmt.Sprintf("%s, %s", t.Class, t.Strategy)
}

func (t Task) result() string {
	switch {
	case len(t.Files) > 0:
		return fmt.Sprintf("edited %s; %s", text.Some(baseNames(t.Files), 3), t.Verdict())
	case t.Check == Declared:
		return t.Verdict()
	}
	return ""
}

// Word is "passed", "failed" or "".
func (o Outcome) Word() string { return map[Outcome]string{Passed: "passed", Failed: "failed"}[o] }

// Verdict is the outcome, with what shows it.
func (t Task) Verdict() string {
	word := t.Outcome.Word()
	switch {
	case word == "":
		return "not checked"
	case t.Check == Declared:
		return "declared " + word
	}
	return word + " " + text.Code(text.Clip(text.Line(shell.Essence(t.Check)), 80))
}

func baseNames(files []string) (names []string) {
	for _, file := range files {
		names = append(names, path.Base(file))
	}
	return names
}
