package recall

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mull/internal/history/shell"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/project/config"
	"mull/internal/recall/given"
	"mull/internal/recall/journal"
	"mull/internal/text"
)

// callResult is how a tool call went.
type callResult struct {
	failed bool
	// diagnostic is a failure's error, if one can be made out.
	diagnostic string
	// changes is set if the call may have changed anything.
	changes bool
}

func judge(call host.ToolCall) callResult {
	const longestError = 500
	if call.Category != transcript.Shell {
		if call.Failed {
			return callResult{failed: true, diagnostic: text.Clip(outputOf(call), longestError)}
		}
		return callResult{changes: call.Category == transcript.Edit}
	}
	command := shell.Parse(inputOf(call)).Revealed(func() string { return outputOf(call) }, nil)
	if !call.Failed && !call.HiddenFailure && !command.NeedsOutput() {
		return callResult{changes: command.Changes}
	}
	verdict := command.Judge(outputOf(call), call.Failed, call.HiddenFailure)
	return callResult{failed: verdict.Failure, diagnostic: verdict.Diagnostic, changes: command.Changes}
}

// inputOf returns what a call is judged by and known again by. A command that was sent to the background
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

// IsUneventful reports whether a call needs nothing from Session.AfterCall, unless budgets are watched.
func IsUneventful(call host.ToolCall) bool {
	result := judge(call)
	return !result.failed && !result.changes
}

// AfterCall returns the known fix and the alerts that a call has earned. subagent is "" for the main agent.
func (s Session) AfterCall(ctx context.Context, call host.ToolCall, subagent string) (Remark, error) {
	result := judge(call)
	watchesBudget := s.Config.Bool(config.BudgetAlerts)
	if !result.failed && !watchesBudget && !s.HasTask() {
		return Remark{}, nil
	}

	var looping, withheld bool
	var over overrun
	err := s.changeTask(func(task *currentTask) {
		if result.failed || watchesBudget {
			s.catchUp(task)
		}
		now := s.Clock.Now()
		task.endWait(now) // A hook may have sent the agent back to work after it stopped.
		task.HookCalls++
		looping = s.watchForLoop(ctx, task, call, subagent, result)
		withheld = task.Withheld
		if watchesBudget {
			over = task.takeOverrun(now)
		}
	})

	// What is found is said even if it cannot be recorded.
	var all Remark
	say := func(remark Remark, recordErr error) {
		all = all.And(remark)
		err = errors.Join(err, recordErr)
	}
	if result.failed && s.mode() != config.RecallOff {
		if call.Category == transcript.Shell && !withheld {
			say(s.knownFix(ctx, result.diagnostic))
		}
		if looping {
			say(s.loopAlert())
		}
	}
	if over.level > 0 {
		say(s.budgetAlert(over))
	}
	return all, err
}

// knownFix tells the cure that other sessions have shown for the same error, once.
func (s Session) knownFix(ctx context.Context, diagnostic string) (Remark, error) {
	proof := s.cureOf(ctx, diagnostic, s.ID)
	if len(proof) == 0 {
		return Remark{}, nil
	}
	muted, mutedErr := s.Muted()
	wasGiven := s.givenTo(s.ID).Contents()
	if slices.ContainsFunc(proof, func(fix Fix) bool { return slices.Contains(muted, fix.ID) || wasGiven(fix.ID) }) {
		return Remark{}, mutedErr
	}
	fix := proof[0]
	line := fix.line(s.Clock.Now())
	remark := Remark{
		ToModel: line,
		ToUser: fmt.Sprintf(`mull recalled a known fix (about %d tokens). "mull recall --mute %s" mutes it for good.`,
			text.Tokens(line), fix.ID),
	}
	recordErr := s.record(given.Recall, line, []string{fix.ID}, journal.Entry{Kind: journal.Fix, Fix: fix.ID})
	return remark, errors.Join(mutedErr, recordErr)
}
