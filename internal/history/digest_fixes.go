package history

import (
	"cmp"
	"slices"
	"time"

	"mull/internal/history/shell"
)

const (
	mostFixFiles    = 20
	mostFixCommands = 8
)

// failure is a check or another command that has failed and not passed since, with what has changed meanwhile.
type failure struct {
	Checks  []shell.Check `json:"checks,omitempty"`
	Program string        `json:"program,omitempty"`
	Line    string        `json:"line"`
	// Text and Signature are those of the first error, and Errors the keys of all.
	Text      string    `json:"text"`
	Signature string    `json:"signature,omitempty"`
	Errors    []int64   `json:"errors"`
	Since     time.Time `json:"since"`
	Turns     int       `json:"turns,omitempty"`

	Files     []string `json:"files,omitempty"`
	Commands  []string `json:"commands,omitempty"`
	Delegated bool     `json:"delegated,omitempty"`
	// Stale is set once another command has run, after which a variant of this one is no retry.
	Stale bool `json:"stale,omitempty"`
}

func (f *failure) changed() bool { return len(f.Files)+len(f.Commands) > 0 || f.Delegated }

// Covered reports whether passing the checks shows that all of failed pass.
func Covered(failed, checks []shell.Check) bool {
	return len(failed) > 0 && len(uncovered(failed, checks)) == 0
}

func uncovered(failed, checks []shell.Check) []shell.Check {
	return slices.DeleteFunc(slices.Clone(failed), func(failed shell.Check) bool {
		return slices.ContainsFunc(checks, func(check shell.Check) bool { return check.Covers(failed) })
	})
}

func (d *digest) failed(r run, diagnostic string) {
	const mostOpen, mostErrors = 10, 30
	words, signature := ErrorOf(d.Place.Root, diagnostic)
	words = cmp.Or(words, r.describeFailure())
	if words == "" {
		return
	}
	key := d.signal(r.event, Signal{Kind: Error, Text: words, Signature: signature, Detail: Detail{Command: r.line}})
	for _, f := range d.Failing {
		if Covered(r.failed, f.Checks) || len(r.failed) == 0 && f.Line == r.line {
			if f.Errors = appendNew(f.Errors, mostErrors, key); f.Signature == "" {
				f.Text, f.Signature = words, signature
			}
			return
		}
	}
	f := &failure{Checks: r.failed, Line: r.line, Text: words, Signature: signature, Errors: []int64{key}, Since: r.event.Time}
	if len(r.failed) == 0 {
		f.Program = keep(r.command.Program, commandLength)
	}
	d.Failing = append(d.Failing[max(0, len(d.Failing)-mostOpen):], f)
}

// followFailures settles the failures that a command shows to be over, and is itself a change for the others.
func (d *digest) followFailures(r run, succeeded bool) {
	var fix *Signal
	var errors []int64
	d.Failing = slices.DeleteFunc(d.Failing, func(f *failure) bool {
		again := succeeded && len(f.Checks) == 0 && f.Line == r.line
		retry := succeeded && !again && !f.Stale && f.Program != "" && f.Program == r.command.Program && r.command.Changes
		if (r.command.Changes && !again && !r.command.OnlyRecords() || retry) && (succeeded || len(r.command.Checks) > 0) {
			f.Commands = appendNew(f.Commands, mostFixCommands, r.line)
		}
		if f.Stale = true; !again && !retry && !Covered(f.Checks, r.passed) {
			return false
		}
		if retry { // the command was wrong, whatever was edited meanwhile
			f.Files = nil
		}
		f.Commands = slices.DeleteFunc(f.Commands, func(line string) bool { return line == f.Line || line == r.line && len(f.Files) > 0 })
		if !f.changed() && !again && !shell.IsRoutine(f.Text) && shell.StartsOtherwise(r.line, f.Line) {
			f.Commands = []string{r.line}
		}
		// A pass with nothing changed was luck, and no fix.
		if f.changed() {
			// The oldest failure has seen every change that the later ones have.
			fix = cmp.Or(fix, &Signal{Kind: Fix, Text: f.Text, Signature: f.Signature, Detail: Detail{Command: r.line, Files: f.Files, Commands: f.Commands, Since: f.Since}})
			errors = append(errors, f.Errors...)
		}
		return true
	})
	if fix == nil {
		return
	}
	const mostUnclosed = 50
	key := d.signal(r.event, *fix)
	d.Unclosed = appendNew(d.Unclosed, mostUnclosed, key)
	for _, failure := range errors {
		put(&d.batch.fixed, failure, key)
	}
}

// ageFailures gives a failing check a few turns, since the next prompt is often "fix it".
// Later, what has changed says nothing about it.
func (d *digest) ageFailures() {
	const patience = 3
	d.Failing = slices.DeleteFunc(d.Failing, func(f *failure) bool {
		f.Turns++
		return f.Turns > patience || f.Turns > 1 && len(f.Checks) == 0
	})
}
