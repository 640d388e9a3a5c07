package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/history/shell"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/recall/given"
	"mull/internal/recall/journal"
	"mull/internal/system/git"
	"mull/internal/text"
)

// inputOf is what a call is known again by, and a shell's is judged by. A command that was sent to the background
// goes by its arguments, since its start says nothing of how the same command fares when it is waited for.
func inputOf(call host.ToolCall) string {
	if call.Category == transcript.Shell && !call.Background {
		return call.Command
	}
	return call.Arguments
}

func outputOf(call host.ToolCall) string {
	if call.Output == nil {
		return ""
	}
	return call.Output()
}

// judge reports whether the call failed, with its diagnostic, and whether it may have changed anything.
func judge(c host.ToolCall) (failed bool, diagnostic string, changes bool) {
	if c.Category != transcript.Shell {
		return c.Failed, text.Clip(outputOf(c), 500), c.Category == transcript.Edit && !c.Failed
	}
	command := shell.Parse(inputOf(c))
	if !c.Failed && !c.HiddenFailure && !command.NeedsOutput() {
		return false, "", command.Changes
	}
	verdict := command.Judge(outputOf(c), c.Failed, c.HiddenFailure)
	return verdict.Failure, verdict.Diagnostic, command.Changes
}

// IsUneventful reports whether a call needs nothing from Session.AfterCall, unless budgets are watched.
func IsUneventful(call host.ToolCall) bool {
	failed, _, changes := judge(call)
	return !failed && !changes
}

// repeated is a call that has failed in one way, with nothing changed since.
type repeated struct {
	Call  string    `json:"call"`
	Agent string    `json:"agent,omitempty"`
	Edit  bool      `json:"edit,omitempty"`
	How   string    `json:"how"`
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
}

func callKey(tool, input string) string {
	return project.Hash(tool + "\x00" + strings.TrimSpace(input))
}

func sameCall(key string) func(repeated) bool { return func(r repeated) bool { return r.Call == key } }

// changed forgets the failures from before a change, but for those that may have made it.
func (t *underWay) changed(at time.Time, spared func(repeated) bool) {
	t.Failing = slices.DeleteFunc(t.Failing, func(r repeated) bool { return !spared(r) && !at.Before(r.Last.Truncate(time.Millisecond)) })
}

var measurement = text.Pattern(`\d+(?:\.\d+)? ?(?:m?s|seconds?)\b|0x[0-9a-f]+|\d\d:\d\d:\d\d(?:\.\d+)?`)

// AfterCall returns the known fix and the alerts that a call has earned.
func (s Session) AfterCall(ctx context.Context, c host.ToolCall, subagent string) (remark Remark, err error) {
	failed, diagnostic, changes := judge(c)
	watching := s.Config.Bool(config.BudgetAlerts)
	if !failed && !watching && !safefile.Exists(s.statePath()) {
		return remark, nil
	}
	var looping, withheld bool
	var percent int
	var spent string
	err = s.update(func(task *underWay) {
		key, now := callKey(c.Tool, inputOf(c)), time.Now()
		if failed || watching {
			task.catchUp(s.History.Transcripts(), s.Transcript)
		}
		task.wake() // a Stop hook may have sent the agent back to work
		if task.HookCalls++; changes {
			task.changed(now, sameCall(key))
		}
		if failed {
			how := project.Hash(measurement().ReplaceAllString(cmp.Or(diagnostic, outputOf(c)), ""))
			looping = s.failedAgain(ctx, task, repeated{key, subagent, c.Category == transcript.Edit, how, 1, now}, c.Duration)
		} else {
			task.Failing = slices.DeleteFunc(task.Failing, sameCall(key))
		}
		if withheld = task.Withheld; watching {
			percent, spent = task.overBudget()
		}
	})
	var problems [3]error
	if recalls := s.mode() != config.RecallOff; failed && recalls {
		if c.Category == transcript.Shell && !withheld {
			remark, problems[0] = s.knownFix(ctx, diagnostic)
		}
		if looping {
			const words = "mull: this same call has now failed the same way three times, with nothing changed in between. Change something before you try it again."
			remark, problems[1] = remark.And(Remark{words, "mull: the same call has failed three times, with nothing changed."}), s.record(given.Alert, words, nil, journal.Entry{Kind: journal.Loop})
		}
	}
	if percent > 0 {
		words := fmt.Sprintf("mull: this task has used %d%% of its budget (%s). Check that the approach is working; if it is not, say so and ask.", percent, spent)
		remark, problems[2] = remark.And(Remark{words, fmt.Sprintf("mull: %d%% of the task's budget is used (%s).", percent, spent)}), s.record(given.Alert, words, nil, journal.Entry{Kind: journal.Budget, Percent: percent})
	}
	return remark, errors.Join(append(problems[:], err)...)
}

// failedAgain reports whether this is the third like failure. The files are looked at too, since the transcript lags and the user may edit.
func (s Session) failedAgain(ctx context.Context, task *underWay, failure repeated, took time.Duration) bool {
	const loop, remembered = 3, 20
	if at := slices.IndexFunc(task.Failing, func(r repeated) bool { return r.Call == failure.Call && r.Agent == failure.Agent }); at >= 0 {
		earlier := task.Failing[at]
		// What the call itself wrote as it ran is no change.
		if earlier.How == failure.How && !git.ChangedBetween(ctx, s.Project.Root, earlier.Last, failure.Last.Add(-took)) {
			failure.Count = earlier.Count + 1
		}
		task.Failing = slices.Delete(task.Failing, at, at+1)
	}
	task.Failing = append(task.Failing[max(0, len(task.Failing)-remembered):], failure)
	return failure.Count == loop
}

func (s Session) knownFix(ctx context.Context, diagnostic string) (Remark, error) {
	fix, known := s.memory(ctx).KnownFix(s.Project.Root, diagnostic, s.ID)
	if !known {
		return Remark{}, nil
	}
	muted, err := s.Muted()
	if slices.Contains(muted, fix.ID) || given.Open(s.Paths, s.Project.Identity, s.ID).Contents()(fix.ID) {
		return Remark{}, err
	}
	words := fix.Line(time.Now())
	return Remark{words, fmt.Sprintf("mull recalled a known fix (about %d tokens). \"mull recall --mute %s\" mutes it for good.", given.Tokens(words), fix.ID)},
		errors.Join(err, s.record(given.Recall, words, []string{fix.ID}, journal.Entry{Kind: journal.Fix, Fix: fix.ID}))
}
