package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/host/hosts"
	"mull/internal/host/transcript"
	"mull/internal/recall"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// call is one use of a tool, by a session in a project.
type call struct {
	server *server
	app    *app.App
	caller host.Caller
}

// unnamedSession stands for the session of an agent that names none, and whose transcript mull so cannot read.
type unnamedSession struct {
	id string
	// told is what the agent has said of its task, beginning with the prompt. It is empty until a recall.
	told []transcript.Told
}

func newUnnamedSession() unnamedSession {
	return unnamedSession{id: strings.ToLower(rand.Text())}
}

func (s *server) newCall(request *sdk.CallToolRequest, a *app.App) call {
	var client string
	if info := request.ClientInfo(); info != nil {
		client = info.Name
	}
	caller := hosts.CallerOf(s.Dirs, client, request.Params.Meta)
	a.Actor = app.Actor{IsAgent: true, Session: caller.Session}
	a.Listener = logListener{s.Log}
	return call{server: s, app: a, caller: caller}
}

// isNamed reports whether the agent's session is known.
func (c call) isNamed() bool { return c.caller.Session != "" }

func (c call) sessionID() string { return cmp.Or(c.caller.Session, c.server.unnamed.id) }

func (c call) session() recall.Session {
	return recall.Session{Recaller: c.app.Recall(), ID: c.sessionID(), Transcript: c.caller.Transcript}
}

// hooksStartTasks reports whether the session has a task that this server did not start.
func (c call) hooksStartTasks() bool {
	return c.caller.MayHaveHooks && !c.server.started[c.sessionID()] && c.session().HasTask()
}

// catchUp leaves the index as it is if another process is at work on it, or it cannot be updated.
func (c call) catchUp(ctx context.Context) {
	const patience = 5 * time.Second
	err := c.app.CatchUp(history.WithPatience(ctx, patience))
	c.app.Listener.Warn(err)
}

// catchUpToCall is for what concerns the current task. A transcript lags, so its last task may still be the one before.
func (c call) catchUpToCall(ctx context.Context) {
	c.app.Host.AwaitCall(ctx, c.caller)
	c.catchUp(ctx)
}

// logListener writes warnings to the server's log. It shows no progress.
type logListener struct{ log io.Writer }

func (logListener) Reading(_, _ int64) {}
func (logListener) DoneReading()       {}

func (l logListener) Warn(problems ...error) {
	for _, problem := range problems {
		if problem != nil {
			fmt.Fprintln(l.log, "warning:", oneLine(problem.Error(), 500))
		}
	}
}

// oneLine makes text fit a line of at most so many characters, with no secret in it.
func oneLine(s string, limit int) string { return redact.Clip(text.Line(s), limit) }
