package history

import (
	"slices"
	"strings"
	"sync"
	"time"

	"mull/internal/history/shell"
	"mull/internal/host/transcript"
	"mull/internal/text/redact"
)

// The statuses of a call that has come to its end. One that was stopped has the kind of that signal.
const (
	callOK     = "ok"
	callFailed = "failed"
)

const commitCommand = "git commit"

// call is a tool call that has ended. It is given its place as it is saved.
type call struct {
	rowPlace
	Tool, Category, Status string
	Subagent               bool
	// Duration is in milliseconds.
	Duration int64
	// Path is the file that it read.
	Path   string
	Edited list[string]
	// Command is kept only if it has checks or tidies the code. Of any other commit, it is commitCommand.
	Command        string
	Passed, Failed list[shell.Check]
}

// pendingCall waits for its result.
type pendingCall struct {
	ID         string              `json:"id"`
	Tool       string              `json:"tool"`
	Category   transcript.Category `json:"category"`
	Time       time.Time           `json:"time"`
	Paths      []string            `json:"paths,omitempty"`
	Discards   []string            `json:"discards,omitempty"`
	Background bool                `json:"background,omitempty"`
	// Command is raw, and so is not saved: Offset says where the transcript has it.
	Command string `json:"-"`
	Offset  int64  `json:"offset"`
	parsed  *shell.Command
}

func (p *pendingCall) parse() *shell.Command {
	if p.parsed == nil {
		p.parsed = new(shell.Parse(p.Command))
	}
	return p.parsed
}

// end returns the call as an event has ended it.
func (p *pendingCall) end(event transcript.Event, status string) call {
	c := call{
		Tool: p.Tool, Category: string(p.Category), Status: status, Subagent: event.Subagent,
		Duration: max(0, event.Time.Sub(p.Time)).Milliseconds(),
	}
	if p.Category == transcript.Read && len(p.Paths) > 0 {
		c.Path = p.Paths[0]
	}
	return c
}

func (e *extractor) followCall(event transcript.Event) {
	const mostPending = 100
	pending := &pendingCall{
		ID: strings.Clone(event.CallID), Tool: keep(event.Tool, nameLength), Category: event.Category,
		Time: event.Time, Background: event.Background, Offset: event.Offset,
	}
	paths := event.Paths
	if event.Category == transcript.Shell {
		pending.Command = strings.Clone(event.Command)
		paths = pending.parse().Writes
		pending.Discards = e.Place.projectFiles(e.library, event.Dir, pending.parse().Discards)
	}
	pending.Paths = e.Place.projectFiles(e.library, event.Dir, paths)
	e.Pending = append(lastOf(e.Pending, mostPending), pending)
}

func (e *extractor) takePending(id string) *pendingCall {
	for at, pending := range slices.Backward(e.Pending) {
		if pending.ID == id {
			e.Pending = slices.Delete(e.Pending, at, at+1)
			return pending
		}
	}
	return nil
}

func (e *extractor) followResult(event transcript.Event) {
	pending := e.takePending(event.CallID)
	if pending == nil {
		return
	}
	c := pending.end(event, callOK)
	if event.Failed {
		c.Status = callFailed
	}
	switch {
	case pending.Category == transcript.Edit && !event.Failed:
		e.followEdit(&c, pending.Paths)
	case pending.Category == transcript.Delegate:
		for _, f := range e.Failing {
			f.Delegated = true
		}
	case pending.Category == transcript.Shell && !pending.Background && !event.Background:
		e.followCommand(&c, pending, event)
	}
	e.record.calls = append(e.record.calls, c)
}

func (e *extractor) followEdit(c *call, paths []string) {
	const mostUncommitted = 100
	if len(paths) == 0 {
		return
	}
	c.Edited = paths
	e.Uncommitted = appendNew(e.Uncommitted, mostUncommitted, paths...)
	e.Unexplained = nil // What is said from here on is about other work.
	for _, f := range e.Failing {
		f.Files = appendNew(f.Files, mostFixFiles, paths...)
	}
}

func (e *extractor) followCommand(c *call, pending *pendingCall, event transcript.Event) {
	command := pending.parse()
	if event.Output != nil {
		event.Output = sync.OnceValue(event.Output)
		*command = command.Revealed(event.Output, e.failingChecks())
	}
	if len(e.Harmless) > 0 {
		command.Harmless = func(line string) bool { return slices.Contains(e.Harmless, alarmKey(line)) }
	}
	verdict := judge(command, event)
	c.Category = command.Category
	c.Passed = e.Place.checks(verdict.Passed)
	c.Failed = e.Place.checks(verdict.Failed)
	if slices.ContainsFunc(command.Checks, func(check shell.Check) bool { return len(check.Only) > 0 }) {
		maskChecks(redact.Text(pending.Command), c.Passed, c.Failed)
	}
	if verdict.Failure {
		c.Status = callFailed
		e.markInherited(c.Failed, command, event)
	} else if len(verdict.Passed) > 0 {
		e.noteHarmless(event)
	}
	// A line that edits and then checks has edited, however the check went.
	if !event.Failed || len(verdict.Failed) > 0 {
		e.followEdit(c, pending.Paths)
		e.followDiscard(event, pending.Discards)
	}
	if !event.Failed && command.Commits() {
		e.Uncommitted = nil
		c.Command = commitCommand
	}
	isKept := len(command.Checks) > 0 || c.Command == "" && !event.Failed && command.Tidies()
	if !verdict.Failure && !isKept && len(e.Failing) == 0 {
		return // Nothing will keep the command, so it need not be redacted.
	}

	run := commandRun{
		event: event, command: command, line: e.Place.command(pending.Command),
		succeeded: !event.Failed && !verdict.Failure, passed: c.Passed, failed: c.Failed,
	}
	if isKept {
		c.Command = run.line
	}
	e.settleFailures(run)
	if verdict.Failure {
		e.followFailure(run, verdict.Diagnostic)
	}
}

// markInherited marks the checks that failed with the edits stashed, and the linters that blame only other files.
func (e *extractor) markInherited(failed []shell.Check, command *shell.Command, event transcript.Event) {
	stashed := command.ChecksStashed()
	for i, check := range failed {
		failed[i].Inherited = stashed || check.Kind == shell.Lint && shell.BlamesOnlyOthers(outputOf(event), e.Uncommitted)
	}
}

func outputOf(result transcript.Event) string {
	if result.Output == nil {
		return ""
	}
	return result.Output()
}

// maskChecks masks what narrows a check but is missing from its redacted command line. Taken from there, the
// password in "pytest --db-password x" would pass for a path.
func maskChecks(line string, lists ...[]shell.Check) (changed bool) {
	if !strings.Contains(line, redact.Mask) {
		return false
	}
	isMissing := func(word string) bool { return !strings.Contains(line, word) }
	isBreak := func(r rune) bool { return strings.ContainsRune(" -./", r) }
	for _, check := range slices.Concat(lists...) {
		for i, part := range check.Only {
			if slices.ContainsFunc(strings.FieldsFunc(part, isBreak), isMissing) {
				check.Only[i] = redact.Mask
				changed = true
			}
		}
	}
	return changed
}

func (e *extractor) failingChecks() (checks []shell.Check) {
	for _, f := range e.Failing {
		checks = append(checks, f.Checks...)
	}
	return checks
}

// judge decodes the output only if the verdict depends on it.
func judge(command *shell.Command, result transcript.Event) shell.Verdict {
	output := ""
	if result.Failed || result.HiddenFailure || command.NeedsOutput() {
		output = outputOf(result)
	}
	return command.Judge(output, result.Failed, result.HiddenFailure)
}

// followDiscard adds a revert if the agent has thrown away edits of its own.
func (e *extractor) followDiscard(event transcript.Event, paths []string) {
	if len(paths) == 0 {
		return
	}
	var lost, remaining []string
	for _, file := range e.Uncommitted {
		covers := func(path string) bool { return path == "." || path == file || strings.HasPrefix(file, path+"/") }
		if slices.ContainsFunc(paths, covers) {
			lost = append(lost, file)
		} else {
			remaining = append(remaining, file)
		}
	}
	e.Uncommitted = remaining
	if len(lost) > 0 {
		words := keep("Discarded the edits to "+strings.Join(lost, ", "), errorLength)
		e.addSignal(event, Signal{Kind: Revert, Text: words, Detail: Detail{Files: lost}})
	}
}
