package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"mull/editor"
	"mull/expand"
	"mull/internal/app/demo"
	"mull/internal/files/safefile"
	"mull/internal/project/config"
	"mull/seeds"
)

func (a *cli) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Try the browser on a throwaway project", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.demo() },
	}
}

func (a *cli) demo() error {
	own, err := a.dirs()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "mull-demo-")
	if err != nil {
		return fmt.Errorf("cannot make the demo's folder: %w", err)
	}
	defer os.RemoveAll(dir)

	dirs := config.Dirs{Home: dir, Claude: filepath.Join(dir, "claude"), Store: filepath.Join(dir, "store"), Config: filepath.Join(dir, "config"), State: filepath.Join(dir, "state")}
	root := filepath.Join(dir, "shop")
	prompt := editor.Prompt{Path: filepath.Join(dir, "claude-prompt-demo.md"), Drafts: editor.OpenDrafts(dirs.State)}
	if err := demo.Create(root, dirs, time.Now()); err != nil {
		return err
	}
	if err := safefile.Write(prompt.Path, []byte(demo.Draft)); err != nil {
		return err
	}
	w, err := openWorkspace(dirs, root, "")
	if err != nil {
		return err
	}
	w.Dirs.Claude = own.Claude // for the agent's login alone: history stays with the demo's transcripts
	if err := w.CatchUp(context.Background()); err != nil {
		return err
	}

	if isTerminal(os.Stdin) && isTerminal(os.Stdout) {
		err = demoInBrowser(w, prompt)
	} else {
		err = demoWithoutTerminal(w, prompt)
	}
	if err != nil {
		return err
	}
	result, err := prompt.Draft()
	if result == demo.Draft {
		fmt.Print("Nothing was chosen, so the prompt is as it was:\n\n")
	} else {
		fmt.Print("Claude Code's input box would now hold:\n\n")
	}
	printText(result)
	return err
}

func demoInBrowser(w workspace, prompt editor.Prompt) error {
	options := w.browserOptions()
	options.PromptFile = prompt.Path
	_, missing := w.Host.Find()
	options.WithoutAgent = missing != nil
	if !options.WithoutAgent {
		options.Welcome = "Enter starts your own claude. Choose Yes when it asks to trust this folder."
	}
	err := runBrowser(options)
	for seedID := range expand.Jobs(w.Dirs.State) {
		_ = expand.CancelJob(w.Dirs.State, seedID) // its project is about to go
	}
	if options.WithoutAgent {
		fmt.Print("There is no claude on PATH, so Enter took Ctrl+Y's way: the seed or its saved plan, with no model.\n\n")
	}
	return err
}

func demoWithoutTerminal(w workspace, prompt editor.Prompt) error {
	listing, err := w.Seeds.Scan()
	if err != nil {
		return err
	}
	entries := listing.Select(w.scope, seeds.FilterAll, time.Now())
	fmt.Print("There is no terminal for the browser. These are the demo project's seeds:\n\n")
	printSeedTable(entries, nil, time.Now())
	seed, err := w.Seeds.Get(demo.PlannedSeed)
	if err != nil {
		return err
	}
	fmt.Printf("\nTaking the plan that waits on %s, as Ctrl+Y would. No model is called.\n", seed.ShortID())
	insertion, _, err := expand.AsItIs(w.Seeds, seed, expand.Box{Draft: demo.Draft, Root: w.Project.Root})
	if err != nil {
		return err
	}
	return prompt.Append(insertion)
}
