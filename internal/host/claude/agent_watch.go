package claude

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/text/hint"
)

// A run's ask rules hold back every call that could do harm, whatever the user allows. While hooks run,
// the guard has seen such a call before claude asks about it. A question that comes without that
// shows that the hooks are off, for a reason that mull could not see beforehand.

func hooksAreSilent() error {
	err := errors.New("the agent was stopped, because Claude Code did not run the hooks that guard it")
	return hint.Add(err, "see whether your claude is a script that adds --safe-mode or --bare, or a policy forbids hooks")
}

// answerQuestion answers a headless claude that asks whether a tool may be used. An error ends the run.
func answerQuestion(run host.Run, message gjson.Result) (jsondoc.Doc, error) {
	request := message.Get("request")
	decision := jsondoc.Empty.Set("behavior", "deny").Set("message", "Nobody is there to allow this call.")
	var err error
	switch {
	case !run.Guarded(request.Get("tool_use_id").Str):
		err = hooksAreSilent()
		decision = decision.Set("interrupt", true)
	case request.Get("decision_reason_type").Str != "hook":
		// If one of the user's own hooks wants them asked, mull does not answer for them.
		decision = jsondoc.Empty.Set("behavior", "allow").Set("updatedInput", request.Get("input").Value())
	}
	answer := jsondoc.Empty.
		Set("type", "control_response").
		Set("response.subtype", "success").
		Set("response.request_id", message.Get("request_id").Str).
		Set("response.response", decision)
	return answer, err
}

// watchPane ends a run whose claude asks the user about a call before any hook has run.
func (h Host) watchPane(run launch, p agentProcess) {
	defer close(p.events)
	poll := time.NewTicker(200 * time.Millisecond)
	defer poll.Stop()
	for {
		select {
		case <-p.Exited():
			return
		case <-poll.C:
		}
		asks := h.asksPermission(run.session)
		if run.Unguarded || run.Guarded("") {
			return
		}
		if asks {
			p.events <- host.AgentEvent{Err: hooksAreSilent()}
			return
		}
	}
}

// asksPermission goes by the session's id, since the process that mull started may be a script around claude.
func (h Host) asksPermission(session string) bool {
	dir := filepath.Join(h.Dir, "sessions")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		data, _ := safefile.Read(filepath.Join(dir, entry.Name()), safefile.MB)
		if file := gjson.ParseBytes(data); file.Get("sessionId").Str == session {
			return strings.HasPrefix(file.Get("waitingFor").Str, "permission")
		}
	}
	return false
}
