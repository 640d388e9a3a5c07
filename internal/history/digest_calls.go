package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mull/internal/history/shell"
	"mull/internal/host/transcript"
)

// call is a tool call that has ended.
type call struct {
	tool, category, status, path, command string
	subagent                              bool
	duration                              time.Duration
	edited                                []string
	passed, failed                        []shell.Check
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

func (d *digest) began(event transcript.Event) {
	const most = 100
	pending := &pendingCall{
		ID: strings.Clone(event.CallID), Tool: keep(event.Tool, nameLength), Category: event.Category, Time: event.Time,
		Paths: d.Place.relative(event.Dir, event.Paths), Background: event.Background, Offset: event.Offset,
	}
	if event.Category == transcript.Shell {
		pending.Command = strings.Clone(event.Command)
		pending.parsed = new(shell.Parse(pending.Command))
		pending.Paths, pending.Discards = d.Place.relative(event.Dir, pending.parsed.Writes), d.Place.relative(event.Dir, pending.parsed.Discards)
	}
	d.Pending = append(d.Pending[max(0, len(d.Pending)-most):], pending)
}

func (d *digest) takePending(id string) *pendingCall {
	for at, pending := range slices.Backward(d.Pending) {
		if pending.ID == id {
			d.Pending = slices.Delete(d.Pending, at, at+1)
			return pending
		}
	}
	return nil
}

func (p *pendingCall) call(end transcript.Event, status string) call {
	c := call{tool: p.Tool, category: string(p.Category), status: status, subagent: end.Subagent, duration: max(0, end.Time.Sub(p.Time))}
	if p.Category == transcript.Read && len(p.Paths) > 0 {
		c.path = p.Paths[0]
	}
	return c
}

func (d *digest) ended(event transcript.Event) {
	pending := d.takePending(event.CallID)
	if pending == nil {
		return
	}
	c := pending.call(event, "ok")
	if event.Failed {
		c.status = "failed"
	}
	switch {
	case pending.Category == transcript.Edit && !event.Failed:
		d.edited(&c, pending.Paths)
	case pending.Category == transcript.Delegate:
		for _, f := range d.Failing {
			f.Delegated = true
		}
	case pending.Category == transcript.Shell && !pending.Background && !event.Background:
		d.ran(&c, pending, event)
	}
	d.record.calls = append(d.record.calls, c)
}

func (d *digest) edited(c *call, paths []string) {
	const most = 100
	c.edited, d.Uncommitted = paths, appendNew(d.Uncommitted, most, paths...)
	if len(paths) > 0 {
		d.Unclosed = nil // what is said from here on is about other work
	}
	for _, f := range d.Failing {
		f.Files = appendNew(f.Files, mostFixFiles, paths...)
	}
}

func (d *digest) ran(c *call, pending *pendingCall, event transcript.Event) {
	if pending.parsed == nil {
		pending.parsed = new(shell.Parse(pending.Command))
	}
	command, output := *pending.parsed, ""
	if (event.Failed || event.HiddenFailure || command.NeedsOutput()) && event.Output != nil {
		output = event.Output()
	}
	verdict := command.Judge(output, event.Failed, event.HiddenFailure)
	c.category, c.passed, c.failed = command.Category, d.Place.checks(verdict.Passed), d.Place.checks(verdict.Failed)
	// A line that edits and then checks has edited, however the check went.
	if !event.Failed || len(verdict.Failed) > 0 {
		d.edited(c, pending.Paths)
		d.discarded(event, pending.Discards)
	}
	if !event.Failed && strings.Contains(pending.Command, "git commit") {
		d.Uncommitted = nil
	}
	if verdict.Failure {
		c.status = "failed"
	} else if len(command.Checks) == 0 && len(d.Failing) == 0 {
		return
	}
	run := run{event: event, command: command, line: d.Place.command(pending.Command, commandLength), passed: c.passed, failed: c.failed}
	if len(command.Checks) > 0 {
		c.command = run.line
	}
	d.followFailures(run, !event.Failed && !verdict.Failure)
	if verdict.Failure {
		d.failed(run, verdict.Diagnostic)
	}
}

// discarded notes that the agent threw away edits of its own.
func (d *digest) discarded(event transcript.Event, paths []string) {
	if len(paths) == 0 {
		return
	}
	var lost []string
	d.Uncommitted = slices.DeleteFunc(d.Uncommitted, func(file string) bool {
		covered := slices.ContainsFunc(paths, func(path string) bool { return path == "." || path == file || strings.HasPrefix(file, path+"/") })
		if covered {
			lost = append(lost, file)
		}
		return covered
	})
	if len(lost) > 0 {
		d.signal(event, Signal{Kind: Revert, Text: keep("Discarded the edits to "+strings.Join(lost, ", "), errorLength), Detail: Detail{Files: lost}})
	}
}

// run is a shell command that has ended.
type run struct {
	event          transcript.Event
	command        shell.Command
	line           string
	passed, failed []shell.Check
}

func (r run) describeFailure() string {
	if len(r.failed) == 0 {
		return ""
	}
	return cmp.Or(r.failed[0].Runner, r.line) + " failed"
}
