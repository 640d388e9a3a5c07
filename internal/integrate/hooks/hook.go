// Package hooks answers the hooks that mull registers in Claude Code.
//
// A hook is never in the way: whatever happens, Run returns within its deadline and
// prints either one whole reply or nothing. It links no UI code and calls no model.
package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/host/claude"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/redact"
)

const (
	deadline = 800 * time.Millisecond
	// catchUp is how much longer a session's start may take, for commits and pages that are new.
	catchUp    = 1200 * time.Millisecond
	maxPayload = 64 * safefile.MB
	maxLogSize = safefile.MB
)

// Run answers the payload on in. The caller must exit 0 afterwards: Claude Code reads 2 as "block the prompt".
func Run(in io.Reader, out io.Writer) {
	if config.HooksDisabled() || os.Getenv(host.RunVariable) != "" {
		return
	}
	dirs, err := config.Locate("")
	if err != nil {
		return
	}
	if dir := os.Getenv(projectVariable); dir != "" {
		logFailure(dirs, update(dirs, dir))
		return
	}
	reply, err := guarded(func(timer *time.Timer) (claude.HookReply, error) { return answer(dirs, in, timer) })
	if err != nil {
		logFailure(dirs, err)
	} else if reply != (claude.HookReply{}) {
		signal.Ignore(syscall.SIGPIPE)
		_, _ = fmt.Fprintf(out, "%s\n", jsondoc.Marshal(reply))
	}
}

// guarded turns a panic or a hang into an error. The work is given the timer, to put the deadline off.
func guarded(work func(*time.Timer) (claude.HookReply, error)) (claude.HookReply, error) {
	type result struct {
		reply claude.HookReply
		err   error
	}
	done, start, timer := make(chan result, 1), time.Now(), time.NewTimer(deadline)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- result{err: fmt.Errorf("panic: %v", cause)}
			}
		}()
		reply, err := work(timer)
		done <- result{reply, err}
	}()
	select {
	case r := <-done:
		return r.reply, r.err
	case <-timer.C:
		return claude.HookReply{}, fmt.Errorf("gave up after %s", time.Since(start).Round(deadline/8))
	}
}

func answer(dirs config.Dirs, in io.Reader, timer *time.Timer) (claude.HookReply, error) {
	// It is over in a moment, and collecting would take a good part of that.
	const memoryLimit = 256 << 20
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(memoryLimit)
	var raw json.RawMessage
	var payload claude.HookPayload
	// A decoder stops at the end of the object, so stdin may stay open.
	err := json.NewDecoder(io.LimitReader(in, maxPayload)).Decode(&raw)
	if err == nil {
		err = json.Unmarshal(raw, &payload)
	}
	// Another tool's arguments may have the names of a built-in one's, and any type.
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); err != nil && (!ok || !strings.HasPrefix(wrong.Field, "tool_input")) {
		return claude.HookReply{}, fmt.Errorf("cannot read the payload: %w", err)
	}
	settings := config.Load(dirs)
	if !settings.Bool(config.Enabled) {
		return claude.HookReply{}, nil
	}
	if payload.Event == claude.SessionStart {
		return startSession(dirs, settings, payload, timer)
	}
	if payload.Event == claude.Stop || payload.Event == claude.SessionEnd {
		// Last, so that it does not compete with the reply.
		defer func() { logFailure(dirs, updateInBackground(payload, 0)) }()
	}
	if !slices.Contains([]string{claude.UserPromptSubmit, claude.PostToolUse, claude.PostToolUseFailure, claude.Stop}, payload.Event) {
		return claude.HookReply{}, nil
	}
	return duringTask(dirs, settings, payload, gjson.ParseBytes(raw))
}

// projectDir prefers the variable, since the payload's folder follows a cd.
func projectDir(payload claude.HookPayload) string {
	return cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), payload.Dir)
}

func logFailure(dirs config.Dirs, err error) {
	if err == nil {
		return
	}
	path := dirs.Paths().HookLog()
	if info, statErr := os.Stat(path); statErr == nil && info.Size() > maxLogSize {
		_ = os.Rename(path, path+".1")
	}
	_ = safefile.Append(path, []byte(time.Now().UTC().Format(time.RFC3339)+" "+redact.Clip(text.Line(err.Error()), 500)))
}
