package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/host/hosts"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

// cli holds the flags that every command takes.
type cli struct {
	// host is the one that --host names, and promptFile the file that a host has opened mull on.
	host, promptFile string
	project          string
	baseDir          string
	all              bool
	json             bool
	yes              bool
	// short prints a table even into a pipe.
	short bool
}

// workspace is what a command works on: the App, and the seeds in view.
type workspace struct {
	*app.App
	scope seeds.Scope
}

// dirs also chooses the host.
func (c *cli) dirs() (config.Dirs, error) {
	dirs, err := config.Locate(c.baseDir)
	if err != nil {
		return dirs, err
	}
	if c.host != "" {
		dirs.Host = c.host
		return dirs, misuse(hosts.CheckName(c.host))
	}
	dirs.Host = hosts.Choose(dirs, config.Load(dirs), c.promptFile)
	return dirs, nil
}

// open finds the project. conversation is the session behind Ctrl+G, if any.
func (c *cli) open(conversation string) (workspace, error) {
	dirs, err := c.dirs()
	if err != nil {
		return workspace{}, err
	}
	w, err := openWorkspace(dirs, c.project, conversation)
	w.scope.All = c.all
	return w, err
}

func openWorkspace(dirs config.Dirs, projectDir, conversation string) (workspace, error) {
	opened, err := app.Open(dirs, projectDir, clock.System())
	if err != nil {
		return workspace{}, hint.Add(err, "name the project with --project DIR")
	}
	opened.Actor = app.ActorOfProcess()
	opened.Listener = &terminalListener{}
	return workspace{App: opened, scope: opened.Seeds.Scope(opened.Project, conversation)}, nil
}

// runFunc is what cobra runs.
type runFunc = func(*cobra.Command, []string) error

// with adapts a function of a workspace to cobra, warning of damaged settings first.
func (c *cli) with(run func(w workspace, args []string) error) runFunc {
	return func(_ *cobra.Command, args []string) error {
		w, err := c.open("")
		if err != nil {
			return err
		}
		defer w.Close()
		warn(w.Problems()...)
		return run(w, args)
	}
}

// withContext is with for a command that asks no question, and whose work a signal should end cleanly.
func (c *cli) withContext(run func(ctx context.Context, w workspace, args []string) error) runFunc {
	return c.with(func(w workspace, args []string) error {
		ctx, stop := untilSignalled()
		defer stop()
		return run(ctx, w, args)
	})
}

// shortPath is from the project's root, or from the home folder.
func (w workspace) shortPath(path string) string {
	return w.Dirs.Tilde(strings.TrimPrefix(path, w.Project.Root+"/"))
}

// inProject names the project before a text, in a list of several.
func (w workspace) inProject(identity, s string) string {
	if !w.scope.All || identity == "" {
		return s
	}
	return filepath.Base(identity) + ": " + s
}

// underProject is inProject for a text of several lines.
func (w workspace) underProject(in *app.App, s string) string {
	return "In " + text.Line(w.Dirs.Tilde(in.Project.Identity)) + ":\n" + strings.TrimSpace(s) + "\n"
}
