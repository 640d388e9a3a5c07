package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/lessons"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// flagUse is what a command makes of --all or --project.
type flagUse int

const (
	// honoured is for a command that reads the flag itself, or that covers every project anyway.
	honoured flagUse = iota + 1
	// findsLesson runs the command in the project that has the lesson which it names.
	findsLesson
	// idle is for a flag that does no harm. The command says that it has no effect and goes on, since scripts pass it.
	idle
	// refused is for a command that would change something else than the flag asks for.
	refused
)

// scopeUses has a row for every command, by its path after "mull". A test checks that none is missing.
var scopeUses = []struct {
	all, project flagUse
	// why is what the user is told of a flag that is idle or refused.
	why      string
	commands []string
}{
	{all: honoured, project: honoured, commands: []string{
		"", "context", "expand", "recall", "search", "stats", "status", "tune", "tune history",
		"history forget", "history index", "history prune", "history repeats",
		"history sessions", "history signals", "history timeline",
		"lesson ingest", "lesson lint", "lesson list", "task outcome", "task trace", "task why",
		"seed archive-all", "seed archive-outdated", "seed cleanup", "seed delete-archived",
		"seed edit", "seed list", "seed restore", "seed write", "config set",
	}},
	{all: findsLesson, project: honoured, commands: []string{
		"lesson delete", "lesson edit", "lesson merge", "lesson promote", "lesson resolve", "lesson share", "lesson show",
		"lesson trigger",
	}},
	{all: refused, project: honoured, why: "it works on one project at a time", commands: []string{
		"audit", "init", "join", "lesson add", "tune undo",
	}},
	{all: idle, project: honoured, why: "it goes by the current project", commands: []string{
		"config get", "config list", "doctor", "enhance", "lesson improve", "mcp", "tune config",
	}},
	// An id names one seed, in whichever project it is.
	{all: honoured, project: honoured, commands: []string{
		"seed archive", "seed conclude", "seed delete", "seed get", "seed read-result",
		"seed unarchive", "seed wake", "seed write-result",
	}},
	{all: honoured, project: idle, why: "it covers the seeds of every project", commands: []string{"seed list-all"}},
	{all: honoured, project: idle, why: "this setting is the same in every project", commands: []string{
		"config get-", "config set-", "config cycle-", "seed get-", "seed set-", "seed cycle-",
	}},
	{all: honoured, project: idle, why: "it sets up your agents for every project", commands: []string{"setup"}},
	{all: honoured, project: refused, why: "it removes mull from every project", commands: []string{"uninstall"}},
	{all: idle, project: idle, why: "it works on no project of yours", commands: []string{
		"demo", "upgrade", "help", "hook", "run-hook", "run-worker",
		"completion bash", "completion fish", "completion powershell", "completion zsh",
	}},
}

// scopeUseOf returns 0 for a command that has no row. A name that ends in a dash stands for all that begin so.
func scopeUseOf(path string) (all, project flagUse, why string) {
	for _, row := range scopeUses {
		for _, name := range row.commands {
			if name == path || strings.HasSuffix(name, "-") && strings.HasPrefix(path, name) {
				return row.all, row.project, row.why
			}
		}
	}
	return 0, 0, ""
}

func pathAfterMull(cmd *cobra.Command) string {
	_, path, _ := strings.Cut(cmd.CommandPath(), " ")
	return path
}

// applyScope runs before every command, so that none passes over --all or --project in silence.
func (c *cli) applyScope(path string, args []string) error {
	all, project, why := scopeUseOf(path)
	if c.project != "" {
		if err := checkUse(project, "--project", path, why); err != nil {
			return err
		}
	}
	switch {
	case !c.all:
		return nil
	case all == findsLesson && len(args) == 0:
		return checkUse(refused, "--all", path, "with no lesson named, it goes by the current project")
	case all == findsLesson:
		return c.enterProjectOf(args[0])
	case path == "history forget" && c.project != "" && len(args) == 0:
		// Elsewhere --all simply wins. Here the wrong guess could not be undone.
		return misuse(errors.New("give either --project or --all, to say what should be forgotten"))
	}
	return checkUse(all, "--all", path, why)
}

func checkUse(use flagUse, flag, path, why string) error {
	if use == refused {
		err := fmt.Errorf(`"mull %s" cannot take %s: %s`, path, flag, why)
		return misuse(hint.Add(err, "leave out %s", flag))
	}
	if use == idle {
		warn(fmt.Errorf(`%s changes nothing for "mull %s": %s`, flag, path, why))
	}
	return nil
}

// enterProjectOf makes the project that has a lesson the current one, unless the current one has it too.
func (c *cli) enterProjectOf(lesson string) error {
	w, err := c.open("")
	if err != nil {
		return err
	}
	defer w.Close()
	if _, err := w.Lessons.Scan().Get(lesson); !errors.Is(err, lessons.ErrNoLesson) {
		return nil
	}
	ctx, stop := untilSignalled()
	defer stop()
	projects, err := w.Each(ctx, true)
	var owners []string
	for _, each := range projects {
		if _, err := each.Lessons.Scan().Get(lesson); !errors.Is(err, lessons.ErrNoLesson) {
			owners = append(owners, each.Project.Root)
		}
	}
	if len(owners) > 1 {
		err := fmt.Errorf("%q matches lessons of %s", lesson, text.Some(owners, 3))
		return hint.Add(err, "name one with --project DIR")
	}
	if len(owners) == 1 {
		c.project = owners[0]
	}
	return err
}
