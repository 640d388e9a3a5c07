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

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host/claude"
	"mull/internal/learn"
	"mull/internal/recall"
	"mull/internal/stores"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// call is one use of a tool, by a session in a project.
type call struct {
	recall.Session
	server *server
	// hooked is set if Claude Code's hooks start this session's tasks.
	hooked bool
	// toolUse is Claude Code's id for the call.
	toolUse string
}

func (s *server) identify(request *sdk.CallToolRequest, set stores.Set) call {
	c := call{Session: recall.Session{Set: set, ID: s.madeUp}, server: s}
	thread, _ := request.Params.Meta["threadId"].(string)
	switch client := request.ClientInfo(); {
	case thread != "": // Codex, which passes no such variable to its servers
		c.ID = thread
	case client != nil && strings.Contains(strings.ToLower(client.Name), "cursor"): // it may have been started from another agent's shell
	case claude.CurrentSession() != "":
		// The variable goes stale at /clear and /resume, which the server outlives.
		c.ID = cmp.Or(claude.ParentSession(s.dirs.Claude).ID, claude.CurrentSession())
		c.Transcript = claude.Session{ID: c.ID}.Transcript(s.dirs.Claude)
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
	warn(learn.CatchUp(history.WithPatience(ctx, patience), c.Set))
}

// catchUpToCall is for what concerns the current task: a transcript lags, and its last task may still be the one before.
func (c call) catchUpToCall(ctx context.Context) {
	const patience, pause = 2 * time.Second, 25 * time.Millisecond
	// The id alone will not do: a "call-started" record with it is written ahead of the conversation.
	record := []byte(`"id":"` + c.toolUse + `"`)
	for deadline := time.Now().Add(patience); c.toolUse != "" && ctx.Err() == nil && time.Now().Before(deadline); time.Sleep(pause) {
		if bytes.Contains(tail(claude.Session{ID: c.ID}.Transcript(c.Dirs.Claude)), record) {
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
