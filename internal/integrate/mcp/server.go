// Package mcp offers mull to any agent, as a Model Context Protocol server on stdio.
//
// The tools' names and arguments, in tools.go, are a promise. Each tool calls what its command calls,
// in an App whose actor is always an agent.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"mull/internal/app"
	"mull/internal/host/hosts"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

// maxReply is in characters.
const maxReply = 8000

// Options are what a server needs.
type Options struct {
	Dirs config.Dirs
	// ProjectDir is the project of a call that names none. It may be "".
	ProjectDir string
	Version    string
	Clock      clock.Clock
	// Log takes warnings. Agents keep a server's stderr as its log.
	Log io.Writer
}

type server struct {
	Options

	// mu makes calls take turns, so that each sees what the last one did.
	mu       sync.Mutex
	sessions *app.ToolSessions
}

// Run answers the requests on in until it ends.
func Run(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	err := newServer(options).Run(ctx, inTurn(in, out))
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return nil
	}
	return hint.Add(fmt.Errorf("the MCP connection broke: %w", err), "it takes one JSON-RPC message a line on stdin")
}

func newServer(options Options) *sdk.Server {
	s := &server{Options: options, sessions: app.NewToolSessions()}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "mull", Version: options.Version}, nil)
	for _, addTo := range tools() {
		addTo(protocol, s)
	}
	return protocol
}

// answer runs one call in the project at folder, which may be "".
func (s *server) answer(request *sdk.CallToolRequest, folder string, run func(call) (string, error)) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.findProject(folder)
	if err != nil {
		return "", hint.Add(err, `give the project's absolute path as "project"`)
	}
	a := app.New(s.Dirs, found, s.Clock)
	defer a.Close()
	if a.CheckEnabled() != nil {
		// That error's hint is left out, since it would tell the agent how to turn mull on again.
		return "", errors.New(`the user has turned mull off (its setting "enabled" is false)`)
	}
	return run(s.newCall(request, a))
}

func (s *server) findProject(folder string) (project.Project, error) {
	if folder != "" && !isAbsoluteFolder(folder) {
		return project.Project{}, fmt.Errorf("%q is not the absolute path of a folder", folder)
	}
	named := cmp.Or(folder, s.ProjectDir, hosts.Default(s.Dirs).ProjectDir())
	found, err := project.Find(named)
	// An editor may start its servers in one of these, whatever project is open.
	isNowhere := found.Dir == "/" || found.Dir == project.RealPath(s.Dirs.Home)
	if named == "" && isNowhere {
		return found, fmt.Errorf("mull was started in %s, so it cannot tell the project", found.Dir)
	}
	return found, err
}

func isAbsoluteFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && filepath.IsAbs(path)
}

// result is a reply, or an error with its hint, as an agent gets it.
func result(reply string, err error) *sdk.CallToolResult {
	if err != nil {
		reply = redact.Clip(err.Error(), maxReply/4)
	}
	if next := hint.Of(err); next != "" {
		reply += "; " + next
	}
	content := &sdk.TextContent{Text: text.Inert(redact.Clip(text.Printable(reply), maxReply))}
	return &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{content}}
}
