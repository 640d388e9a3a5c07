package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/project"
	"mull/internal/recall/given"
	"mull/internal/recall/journal"
	"mull/internal/system/git"
	"mull/internal/text"
)

// failure is a call that has failed Count times in one way, with nothing changed since.
type failure struct {
	// Call and How are hashes, of the call and of its error.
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

func isOfCall(key string) func(failure) bool {
	return func(f failure) bool { return f.Call == key }
}

// forgetFailuresBefore is for a change at the given time. The failures that may have made the change are spared.
func (t *currentTask) forgetFailuresBefore(change time.Time, spared func(failure) bool) {
	t.Failing = slices.DeleteFunc(t.Failing, func(f failure) bool {
		// A transcript's times are in whole milliseconds.
		failedSince := f.Last.Truncate(time.Millisecond).After(change)
		return !failedSince && !spared(f)
	})
}

// varyingParts are the durations, addresses and times in which two like errors differ.
var varyingParts = text.Pattern(`\d+(?:\.\d+)? ?(?:m?s|seconds?)\b|0x[0-9a-f]+|\d\d:\d\d:\d\d(?:\.\d+)?`)

// watchForLoop notes how a call went, and reports whether it has just failed the same way for the third time.
func (s Session) watchForLoop(
	ctx context.Context, task *currentTask, call host.ToolCall, subagent string, result callResult,
) bool {
	const loopLength, mostRemembered = 3, 20
	now := s.Clock.Now()
	key := callKey(call.Tool, inputOf(call))
	if result.changes {
		task.forgetFailuresBefore(now, isOfCall(key))
	}
	if !result.failed {
		task.Failing = slices.DeleteFunc(task.Failing, isOfCall(key))
		return false
	}

	message := cmp.Or(result.diagnostic, outputOf(call))
	latest := failure{
		Call:  key,
		Agent: subagent,
		Edit:  call.Category == transcript.Edit,
		How:   project.Hash(varyingParts().ReplaceAllString(message, "")),
		Count: 1,
		Last:  now,
	}
	at := slices.IndexFunc(task.Failing, func(f failure) bool { return f.Call == key && f.Agent == subagent })
	if at >= 0 {
		earlier := task.Failing[at]
		task.Failing = slices.Delete(task.Failing, at, at+1)
		// The files are looked at too, since the transcript lags and the user may edit.
		// What the call itself wrote as it ran is no change.
		callStarted := now.Add(-call.Duration)
		if earlier.How == latest.How && !git.ChangedBetween(ctx, s.Project.Root, earlier.Last, callStarted) {
			latest.Count = earlier.Count + 1
		}
	}
	tooOld := max(0, len(task.Failing)-mostRemembered)
	task.Failing = append(task.Failing[tooOld:], latest)
	return latest.Count == loopLength
}

func (s Session) loopAlert() (Remark, error) {
	remark := Remark{
		ToModel: "mull: this same call has now failed the same way three times, with nothing changed in between. " +
			"Change something before you try it again.",
		ToUser: "mull: the same call has failed three times, with nothing changed.",
	}
	return remark, s.record(given.Alert, remark.ToModel, nil, journal.Entry{Kind: journal.Loop})
}
