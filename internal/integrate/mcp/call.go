package mcp

import (
	"fmt"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"mull/internal/app"
	"mull/internal/host/hosts"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// call is one use of a tool, by a session in a project.
type call struct {
	app  *app.App
	tool app.ToolCall
}

func (s *server) newCall(request *sdk.CallToolRequest, a *app.App) call {
	var client string
	if info := request.ClientInfo(); info != nil {
		client = info.Name
	}
	caller := hosts.CallerOf(s.Dirs, client, request.Params.Meta)
	a.Listener = logListener{s.Log}
	return call{app: a, tool: a.BeginToolCall(s.sessions, caller)}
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
