package mcp

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"mull/internal/app"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host/hosts"
	"mull/internal/recall"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// call is one use of a tool, by a session in a project.
type call struct {
	recall.Session
	app    *app.App
	server *server
	// hooked is set if Claude Code's hooks start this session's tasks.
	hooked bool
	// toolUse is Claude Code's id for the call.
	toolUse string
}

func (s *server) identify(request *sdk.CallToolRequest, set *app.App) call {
	c := call{Session: recall.Session{Recaller: set.Recall(), ID: s.madeUp}, app: set, server: s}
	thread, _ := request.Params.Meta["threadId"].(string)
	switch client := request.ClientInfo(); {
	case thread != "": // Codex, which passes no such variable to its servers
		c.ID = thread
	case client != nil && strings.Contains(strings.ToLower(client.Name), "cursor"): // it may have been started from another agent's shell
	case hosts.CurrentSession() != "":
		// The variable goes stale at /clear and /resume, which the server outlives.
		c.ID = cmp.Or(hosts.Default(s.dirs).ParentSession().ID, hosts.CurrentSession())
		c.Transcript = hosts.Default(s.dirs).TranscriptOf(c.ID)
		c.hooked = !s.started[c.ID] && c.HasTask()
		c.toolUse, _ = request.Params.Meta["claudecode/toolUseId"].(string)
	}
	return c
}

// known is the session's id, or "" if it has no transcript.
func (c call) known() string {
	if c.ID == c.server.madeUp {
		return ""
	}
	return c.ID
}

// catchUp leaves the index as it is if another process is at work on it, or it cannot be updated.
func (c call) catchUp(ctx context.Context) {
	const patience = 5 * time.Second
	warn(c.app.CatchUp(history.WithPatience(ctx, patience)))
}

// catchUpToCall is for what concerns the current task: a transcript lags, and its last task may still be the one before.
func (c call) catchUpToCall(ctx context.Context) {
	const patience, pause = 2 * time.Second, 25 * time.Millisecond
	// The id alone will not do: a "call-started" record with it is written ahead of the conversation.
	record := []byte(`"id":"` + c.toolUse + `"`)
	for deadline := time.Now().Add(patience); c.toolUse != "" && ctx.Err() == nil && time.Now().Before(deadline); time.Sleep(pause) {
		if bytes.Contains(tail(hosts.Default(c.app.Dirs).TranscriptOf(c.ID)), record) {
			break
		}
	}
	c.catchUp(ctx)
}

func tail(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = file.Seek(-safefile.MB, io.SeekEnd) // a shorter file is read from its start
	data, _ := io.ReadAll(file)
	return data
}

// warn writes to stderr, which agents keep as the server's log.
func warn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "warning:", redact.Clip(text.Line(err.Error()), 500))
	}
}
