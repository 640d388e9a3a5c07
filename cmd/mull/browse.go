package main

import (
	"errors"
	"os"
	"strings"

	"mull/editor"
	"mull/internal/host"
	"mull/internal/host/hosts"
	"mull/internal/integrate/hooks"
	"mull/internal/project/config"
	"mull/internal/text/hint"
	"mull/tui"
)

// browse opens the browser on a prompt file or, if that is "", alone.
func (c *cli) browse(promptFile string) error {
	c.promptFile = promptFile
	dirs, err := c.dirs()
	if err != nil {
		return err
	}
	var conversation host.Session
	opener, hasOpener := hosts.Opener(dirs, promptFile)
	if hasOpener {
		conversation = opener.ParentSession()
		conversation.Host = string(opener.Name())
	}
	w, err := c.open(conversation.ID)
	if err != nil {
		return err
	}
	switch {
	case promptFile == "" && (c.json || !isTerminal(os.Stdin)):
		warn(w.Problems()...)
		return c.list(w, nil)
	case promptFile != "" && wantsRealEditor(w, promptFile, conversation):
		if edited := editPrompt(w, promptFile); edited {
			return nil
		}
	}
	if !isTerminal(os.Stdin) {
		return hint.Add(errors.New("the browser needs a terminal"), "%s is unchanged", promptFile)
	}
	if hasOpener && hosts.IsSetUp(dirs, opener) {
		_ = hooks.RequestFirstUpdate(w.App) // The next hook tries again, and logs why it fails.
	}
	options := w.browserOptions()
	options.PromptFile = promptFile
	options.Conversation = conversation
	return runBrowser(options)
}

func (w workspace) browserOptions() tui.Options {
	return tui.Options{
		Dirs:    w.Dirs,
		Config:  w.Config,
		Project: w.Project,
		Store:   w.Seeds,
		Scope:   w.scope,
		History: w.History,
	}
}

func runBrowser(options tui.Options) error {
	boundHeap()
	ctx, stop := untilSignalled()
	defer stop()
	chosen, err := tui.Run(ctx, options)
	if chosen != "" && options.PromptFile == "" {
		printText(chosen)
	}
	return err
}

// wantsRealEditor picks out the prompt files for which seeds are of no use.
func wantsRealEditor(w workspace, promptFile string, conversation host.Session) bool {
	if conversation.AskingUser() || os.Getenv(host.RunVariable) != "" || editor.CalledBack(promptFile) {
		return true
	}
	if !w.Config.Bool(config.EditDraftFirst) {
		return false
	}
	draft, _ := editor.Prompt{Path: promptFile}.Draft()
	return strings.TrimSpace(draft) != ""
}

// editPrompt reports whether the editor ran. If not, the browser opens: a message
// printed now would be wiped by Claude Code, and there Ctrl+G shows the cause.
func editPrompt(w workspace, promptFile string) bool {
	command, err := editor.Find(w.Config.Get(config.Editor), promptFile)
	if err == nil {
		err = editor.Prompt{Path: promptFile, Drafts: w.Drafts()}.Edit(command)
	}
	_, exited := errors.AsType[*editor.ExitError](err)
	return err == nil || exited
}

// handOver gives an editor's command line to the real editor.
func (c *cli) handOver(args []string) error {
	setting := ""
	if dirs, err := c.dirs(); err == nil {
		setting = config.Load(dirs).Get(config.Editor)
	}
	command, err := editor.Find(setting, args[len(args)-1])
	if err != nil {
		return err
	}
	if !hosts.StartedMull() && os.Getenv(host.RunVariable) == "" {
		// Under a shell, the editor should have its job control.
		return command.Exec(args...)
	}
	err = command.Run(args...)
	if exit, ok := errors.AsType[*editor.ExitError](err); ok {
		return editorExit(exit.Code)
	}
	return err
}
