// Package mcp offers mull to any agent, as a Model Context Protocol server on stdio.
//
// The tools' names and arguments, in tools.go, are a promise. Each tool calls what its command calls.
package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"mull/internal/app"
	"mull/internal/host/transcript"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

// maxReply is in characters.
const maxReply = 8000

type server struct {
	dirs    config.Dirs
	project string

	// mu makes calls take turns, so that each sees what the last one did.
	mu sync.Mutex
	// started has the sessions whose tasks this server starts, since no hook does.
	started map[string]bool
	// madeUp is the session of an agent that names none, and told is what that agent has said of its task.
	madeUp string
	told   []transcript.Told
}

// Serve answers on stdin and stdout until stdin closes. projectDir may be "".
func Serve(ctx context.Context, dirs config.Dirs, projectDir, version string) error {
	s := &server{dirs: dirs, project: cmp.Or(projectDir, os.Getenv("CLAUDE_PROJECT_DIR")), madeUp: newSession(), started: map[string]bool{}}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "mull", Version: version}, nil)
	for _, add := range tools() {
		add(s, protocol)
	}
	err := protocol.Run(ctx, inTurn(os.Stdin, os.Stdout))
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return nil
	}
	return hint.Add(fmt.Errorf("the MCP connection broke: %w", err), "it takes one JSON-RPC message a line on stdin")
}

func newSession() string { return strings.ToLower(rand.Text()) }

// where is the argument that every tool takes.
type where struct {
	Project string `json:"project,omitempty" jsonschema:"absolute path, if not the current project"`
}

func (w where) folder() string { return w.Project }

// What a tool does to mull's stores.
const (
	reads  = true
	writes = false
)

// tool returns the function that adds it to a server.
func tool[Args interface{ folder() string }](name string, readOnly bool, description string, run func(call, context.Context, Args) (string, error)) func(*server, *sdk.Server) {
	annotations := &sdk.ToolAnnotations{ReadOnlyHint: readOnly, DestructiveHint: new(false), OpenWorldHint: new(false)}
	return func(s *server, protocol *sdk.Server) {
		sdk.AddTool(protocol, &sdk.Tool{Name: name, Description: description, Annotations: annotations},
			func(ctx context.Context, request *sdk.CallToolRequest, args Args) (*sdk.CallToolResult, any, error) {
				return result(s.answer(request, args.folder(), func(c call) (string, error) { return run(c, ctx, args) })), nil, nil
			})
	}
}

func (s *server) answer(request *sdk.CallToolRequest, folder string, run func(call) (string, error)) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.findProject(folder)
	if err != nil {
		return "", err
	}
	settings := config.Load(s.dirs).In(found.Identity)
	if !settings.Bool(config.Enabled) {
		return "", errors.New(`the user has turned mull off (its setting "enabled" is false)`)
	}
	set := app.New(s.dirs, found, clock.System())
	defer set.History.Close()
	return run(s.identify(request, set))
}

func (s *server) findProject(folder string) (project.Project, error) {
	const next = `give the project's absolute path as "project"`
	if info, err := os.Stat(folder); folder != "" && (err != nil || !info.IsDir() || !filepath.IsAbs(folder)) {
		return project.Project{}, hint.Add(fmt.Errorf("%q is not the absolute path of a folder", folder), next)
	}
	named := cmp.Or(folder, s.project)
	found, err := project.Find(named)
	// An editor may start its servers there, whatever project is open.
	if named == "" && (found.Dir == "/" || found.Dir == project.RealPath(s.dirs.Home)) {
		err = fmt.Errorf("mull was started in %s, so it cannot tell the project", found.Dir)
	}
	if err != nil {
		return found, hint.Add(err, next)
	}
	return found, nil
}

func result(reply string, err error) *sdk.CallToolResult {
	if err != nil {
		reply = redact.Clip(err.Error(), maxReply/4)
	}
	if next := hint.Of(err); next != "" {
		reply += "; " + next
	}
	return &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: redact.Clip(text.Printable(reply), maxReply)}}}
}
