package history

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"mull/internal/history/shell"
	"mull/internal/host/transcript"
)

const (
	mostFixFiles    = 20
	mostFixCommands = 8
	adviceLength    = 500
	// failedSuffix ends the text of an error that had no diagnostic, and so has no signature.
	failedSuffix = " failed"
)

// commandRun is a shell command that has ended.
type commandRun struct {
	event   transcript.Event
	command *shell.Command
	// line is the command as it is stored.
	line           string
	succeeded      bool
	passed, failed []shell.Check
}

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
	// Alarm is the alarmKey of the first error, and Advice what its output told to do.
	Alarm  int64  `json:"alarm,omitempty"`
	Advice string `json:"advice,omitempty"`

	Files     []string `json:"files,omitempty"`
	Commands  []string `json:"commands,omitempty"`
	Delegated bool     `json:"delegated,omitempty"`
	// Stale is set once another command has run, after which a variant of this one is no retry.
	Stale bool `json:"stale,omitempty"`
	// insteadOf is set as the failure ends; see Detail.
	insteadOf string
}

func (f *failure) hasChanges() bool { return len(f.Files)+len(f.Commands) > 0 || f.Delegated }

// Covered reports whether passing the checks shows that all of failed pass.
func Covered(failed, checks []shell.Check) bool {
	return len(failed) > 0 && len(uncovered(failed, checks)) == 0
}

// uncovered returns those of failed that none of the checks covers.
func uncovered(failed, checks []shell.Check) []shell.Check {
	return slices.DeleteFunc(slices.Clone(failed), func(failed shell.Check) bool {
		return slices.ContainsFunc(checks, func(check shell.Check) bool { return check.Covers(failed) })
	})
}

// ErrorOf returns the text and the signature that an error signal has for a diagnostic from a project's root.
func ErrorOf(root, diagnostic string) (words, signature string) {
	if !strings.ContainsFunc(diagnostic, unicode.IsLetter) {
		return "", ""
	}
	// It is redacted before the signature cuts and masks it, which could leave half a secret.
	words = place{Root: root}.shorten(keep(diagnostic, signalLength))
	return keep(words, errorLength), shell.Signature(words)
}

// followFailure adds an error, and begins to look out for its fix.
func (e *extractor) followFailure(run commandRun, diagnostic string) {
	const mostFailures, mostErrors = 10, 30
	isCheck := len(run.failed) > 0
	words, signature := ErrorOf(e.Place.Root, diagnostic)
	if words == "" && !isCheck {
		return
	}
	if words == "" {
		words = cmp.Or(run.failed[0].Runner, run.line) + failedSuffix
	}
	key := e.addSignal(run.event, Signal{
		Kind: Error, Text: words, Signature: signature, Detail: Detail{Command: run.line},
	})
	describe := func(f *failure) {
		f.Text = words
		f.Signature = signature
		f.Alarm = alarmKey(diagnostic)
		f.Advice = keep(shell.Advice(outputOf(run.event)), adviceLength)
	}

	for _, f := range e.Failing {
		failsAgain := Covered(run.failed, f.Checks) || (!isCheck && f.Line == run.line)
		if !failsAgain {
			continue
		}
		f.Errors = appendNew(f.Errors, mostErrors, key)
		if f.Signature == "" {
			describe(f)
		}
		return
	}
	f := &failure{Checks: run.failed, Line: run.line, Errors: []int64{key}, Since: run.event.Time}
	describe(f)
	if !isCheck {
		f.Program = keep(run.command.Program, commandLength)
	}
	e.Failing = append(lastOf(e.Failing, mostFailures), f)
}

// settleFailures adds one fix for the failures that a command shows to be over.
func (e *extractor) settleFailures(run commandRun) {
	const mostUnexplained = 50
	var open, fixed []*failure
	for _, f := range e.Failing {
		isOver := f.follow(run)
		if isOver {
			e.dropFalseAlarm(f)
		}
		switch {
		case !isOver:
			open = append(open, f)
		case f.hasChanges(): // A pass with nothing changed was luck, and no fix.
			fixed = append(fixed, f)
		}
	}
	e.Failing = open
	if len(fixed) == 0 {
		return
	}
	oldest := fixed[0] // It has seen every change that the later ones have.
	key := e.addSignal(run.event, Signal{
		Kind: Fix, Text: oldest.Text, Signature: oldest.Signature,
		Detail: Detail{
			Command: run.line, Files: oldest.Files, Commands: oldest.Commands, Since: oldest.Since,
			InsteadOf: oldest.insteadOf, Delegated: oldest.Delegated, Advised: oldest.wasAdvised(),
		},
	})
	e.Unexplained = appendNew(e.Unexplained, mostUnexplained, key)
	for _, f := range fixed {
		for _, errorKey := range f.Errors {
			put(&e.batch.fixedBy, errorKey, key)
		}
	}
}

// follow takes a later command, which may be a change towards a fix, or show that the failure is over.
func (f *failure) follow(run commandRun) (isOver bool) {
	command := run.command
	if command.ChecksStashed() {
		return false // It shows how other code fares.
	}
	if f.isPutRightBy(run) {
		return true
	}
	// The same command now works, or a variant of it that was tried straight away.
	sameWorks := run.succeeded && len(f.Checks) == 0 && f.Line == run.line
	isVariant := !sameWorks && !f.Stale && f.Program != "" && f.Program == command.Program && command.Changes
	variantWorks := run.succeeded && isVariant
	f.Stale = true

	isChange := variantWorks || (!sameWorks && len(command.Remedies()) > 0)
	tookEffect := run.succeeded || len(command.Checks) > 0
	if isChange && tookEffect {
		f.Commands = appendNew(f.Commands, mostFixCommands, run.line)
	}
	if !sameWorks && !variantWorks && !Covered(f.Checks, run.passed) {
		return false
	}

	if variantWorks {
		f.Files = nil // The command was wrong, whatever was edited meanwhile.
	}
	f.Commands = slices.DeleteFunc(f.Commands, func(line string) bool {
		onlyProvesEdits := line == run.line && len(f.Files) > 0
		return line == f.Line || onlyProvesEdits
	})
	return true
}

// isPutRightBy reports whether, with nothing else changed, the failed command has worked when started otherwise.
// If so, it makes that the fix.
func (f *failure) isPutRightBy(run commandRun) bool {
	passes := run.succeeded && (len(f.Checks) == 0 || len(run.passed) > 0)
	if !passes || f.hasChanges() || run.line == f.Line || shell.IsRoutine(f.Text) {
		return false
	}
	wrong, right, ok := shell.Parse(run.line).PutsRight(shell.Parse(f.Line))
	if ok {
		f.insteadOf = wrong
		f.Commands = []string{right}
	}
	return ok
}

// wasAdvised reports whether the failure's own output told of what was then run.
func (f *failure) wasAdvised() bool {
	if f.insteadOf != "" {
		return shell.IsAdvised(f.Commands[0], f.insteadOf, f.Advice)
	}
	return slices.ContainsFunc(remediesIn(f.Commands), func(remedy shell.Remedy) bool {
		return shell.IsAdvised(remedy.Line, f.Line, f.Advice)
	})
}

// ageFailures gives a failing check a few turns, since the next prompt is often "fix it".
// Later, what has changed says nothing about it.
func (e *extractor) ageFailures() {
	const turnsForCheck, turnsForCommand = 3, 1
	for _, f := range e.Failing {
		f.Turns++
	}
	e.Failing = slices.DeleteFunc(e.Failing, func(f *failure) bool {
		if len(f.Checks) == 0 {
			return f.Turns > turnsForCommand
		}
		return f.Turns > turnsForCheck
	})
}
