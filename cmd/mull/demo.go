package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"mull/editor"
	"mull/expand"
	"mull/internal/app/demo"
	"mull/internal/files/safefile"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/seeds"
)

func (c *cli) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Try the browser on a throwaway project",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return c.demo() },
	}
}

func (c *cli) demo() error {
	own, err := c.dirs()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "mull-demo-")
	if err != nil {
		return fmt.Errorf("cannot make the demo's folder: %w", err)
	}
	defer os.RemoveAll(dir)

	w, prompt, err := prepareDemo(dir, own.Host)
	if err != nil {
		return err
	}
	defer w.Close()
	// These are for the agent's login and settings alone. History stays with the demo's transcripts.
	w.Dirs.Home = own.Home
	w.Dirs.Claude = own.Claude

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
		fmt.Print("Your agent's input box would now hold:\n\n")
	}
	printText(result)
	return err
}

// prepareDemo makes a home of its own in dir, with a project, its history and a half-typed prompt.
func prepareDemo(dir, hostName string) (workspace, editor.Prompt, error) {
	dirs := config.Dirs{
		Host:   hostName,
		Home:   dir,
		Claude: filepath.Join(dir, "claude"),
		Store:  filepath.Join(dir, "store"),
		Config: filepath.Join(dir, "config"),
		State:  filepath.Join(dir, "state"),
	}
	root := filepath.Join(dir, "shop")
	prompt := editor.Prompt{Path: filepath.Join(dir, "prompt.md"), Drafts: editor.OpenDrafts(dirs.State)}
	if err := demo.Create(root, dirs, clock.System().Now()); err != nil {
		return workspace{}, prompt, err
	}
	if err := safefile.Write(prompt.Path, []byte(demo.Draft)); err != nil {
		return workspace{}, prompt, err
	}
	w, err := openWorkspace(dirs, root, "")
	if err != nil {
		return workspace{}, prompt, err
	}
	return w, prompt, w.CatchUp(context.Background())
}

func demoInBrowser(w workspace, prompt editor.Prompt) error {
	options := w.browserOptions()
	options.PromptFile = prompt.Path
	_, missing := w.Host.Find()
	options.WithoutAgent = missing != nil
	if !options.WithoutAgent {
		options.Welcome = fmt.Sprintf("Enter starts your own %s. If it asks to trust this folder, choose Yes.", w.Host.Name())
	}
	err := runBrowser(options)
	for seedID := range expand.Jobs(w.Dirs.State) {
		_ = w.CancelBackgroundRun(seedID) // Its project is about to go.
	}
	if options.WithoutAgent {
		fmt.Print("No coding agent is on PATH, so Enter took Ctrl+Y's way: the seed or its saved plan, with no model.\n\n")
	}
	return err
}

func demoWithoutTerminal(w workspace, prompt editor.Prompt) error {
	listing, err := w.Seeds.Scan()
	if err != nil {
		return err
	}
	entries := listing.Select(w.scope, seeds.FilterAll, w.Clock.Now())
	fmt.Print("There is no terminal for the browser. These are the demo project's seeds:\n\n")
	printSeedTable(entries, nil, w.Clock.Now())
	seed, err := w.Seeds.Get(demo.PlannedSeed)
	if err != nil {
		return err
	}
	fmt.Printf("\nTaking the plan that waits on %s, as Ctrl+Y would. No model is called.\n", seed.ShortID())
	insertion, err := w.SeedInsertion(&seed.Entry, expand.Box{Draft: demo.Draft, Root: w.Project.Root})
	if err != nil {
		return err
	}
	return w.Deliver(prompt, insertion, nil)
}
