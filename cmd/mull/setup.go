package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/integrate/setup"
	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (a *cli) machine() (setup.Machine, error) {
	dirs, dirsErr := a.dirs()
	program, programErr := os.Executable()
	return setup.Machine{Dirs: dirs, Program: program}, cmp.Or(dirsErr, programErr)
}

func (a *cli) setupCommand() *cobra.Command {
	var dryRun, refresh, withServer bool
	var oldTool string
	cmd := &cobra.Command{
		Use: "setup [codex|cursor]", Short: "Wire mull into Claude Code, Codex or Cursor", Args: cobra.MaximumNArgs(1), ValidArgs: []string{"codex", "cursor"},
		Long: `Make mull Claude Code's editor, register its hooks, and install its skills and its
subagent with the permissions that they need. It shows the changes and asks first.

With codex or cursor, only register mull's MCP server in that agent.`,
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes and make none")
	cmd.Flags().StringVar(&oldTool, "cc-reflection", "", "`unhook` or keep it, without being asked")
	cmd.Flags().BoolVar(&refresh, "refresh", false, "bring the setup up to date, leaving out what you have removed from it")
	cmd.Flags().BoolVar(&withServer, "mcp", false, "also register mull's MCP server in Claude Code")
	completeFlag(cmd, "cc-reflection", "unhook", "keep")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		choice, known := map[string]setup.Manner{"": setup.AsBefore, "unhook": setup.Unhook, "keep": setup.Keep}[oldTool]
		if !known {
			return misuse(fmt.Errorf("--cc-reflection takes unhook or keep, not %q", oldTool))
		}
		machine, err := a.machine()
		if err != nil {
			return err
		}
		switch machine.WithServer = withServer; {
		case len(args) > 0 && (refresh || oldTool != ""):
			return misuse(fmt.Errorf("--refresh and --cc-reflection do not go with %q", args[0]))
		case len(args) > 0:
			return a.register(machine, args[0], dryRun)
		case refresh && machine.IsSetUp():
			choice = setup.Refresh
		case refresh && !withServer && machine.HasServers():
			return a.carryOut(machine, machine.RefreshServers(), dryRun, "mull is set up; nothing to change.", "Done.")
		}
		plan, err := machine.Install(choice)
		if err == nil && choice == setup.AsBefore && len(plan.OldToolChanges()) > 0 && !dryRun && a.canAsk() &&
			!ask("cc-reflection is installed. Unhook it from Claude Code? Every seed stays.") {
			plan, err = machine.Install(setup.Keep)
		}
		if err != nil {
			return err
		}
		err = a.carryOut(machine, plan, dryRun, "mull is set up; nothing to change.",
			"Done. Restart Claude Code and press Ctrl+G; /reflection writes the first seeds.")
		if err == nil && !dryRun && !refresh && !a.json {
			// Setup itself has succeeded, whatever comes of this.
			if err := a.with(a.offerIndexing)(nil, nil); err != nil {
				warn(err)
			}
		}
		return err
	}
	return cmd
}

func (a *cli) register(machine setup.Machine, agent string, dryRun bool) error {
	host, known := map[string]setup.Host{"codex": machine.Codex(), "cursor": machine.Cursor()}[strings.ToLower(agent)]
	if !known {
		return misuse(hint.Add(fmt.Errorf("setup takes codex or cursor, not %q", agent), `for Claude Code run "mull setup", with --mcp for the server`))
	}
	plan, err := machine.Register(host)
	if err != nil {
		return err
	}
	return a.carryOut(machine, plan, dryRun, "mull is set up in "+host.Name+"; nothing to change.", "Done. Restart "+host.Name+" to get mull's tools.")
}

func (a *cli) uninstallCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{Use: "uninstall", Short: "Take mull out of your agents, keeping all data", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes and make none")
	cmd.RunE = func(*cobra.Command, []string) error {
		machine, err := a.machine()
		if err != nil {
			return err
		}
		plan, err := machine.Uninstall()
		if err != nil {
			return err
		}
		done := "Done."
		if machine.IsSetUp() {
			done += " Restart Claude Code to get your editor back."
		}
		return a.carryOut(machine, plan, dryRun, "mull is not set up; nothing to change.", done)
	}
	return cmd
}

// carryOut shows a plan, asks, and applies it.
func (a *cli) carryOut(machine setup.Machine, plan *setup.Plan, dryRun bool, unchanged, done string) error {
	say := func(line string) {
		if !a.json {
			printText(line)
		}
	}
	if a.json {
		printJSON(plan)
	} else {
		printPlanChanges(plan)
	}
	switch {
	case len(plan.Changes) == 0 && dryRun:
		say(unchanged)
		return nil
	case len(plan.Changes) == 0:
		say(unchanged)
		return plan.Apply() // which still records a choice about cc-reflection
	case dryRun:
		say("Nothing was changed.")
		return nil
	case !a.yes && !a.canAsk():
		return hint.Add(errors.New("nothing was changed, since there is no terminal to ask on"), "add --yes")
	case !a.yes && !ask("Make these changes?"):
		return errors.New("nothing was changed")
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	if _, err := os.Stat(machine.BackupsDir()); err == nil {
		say("Earlier versions of your files are in " + machine.BackupsDir())
	}
	say(done)
	return nil
}

func printPlanChanges(plan *setup.Plan) {
	var files []string
	for _, change := range plan.Changes {
		if !slices.Contains(files, change.File) {
			files = append(files, change.File)
		}
	}
	shownDiff := false
	for _, file := range files {
		printText(file)
		for _, change := range plan.Changes {
			if change.File == file {
				printText("  " + change.What)
				// The same block goes into each file, and is shown once.
				if _, hunks, found := strings.Cut(change.Diff, "\n@@"); found && !shownDiff {
					printDiff("@@" + hunks)
					shownDiff = true
				}
			}
		}
	}
	if len(files) > 0 {
		fmt.Println()
	}
	for _, note := range plan.Notes {
		printProse(note)
	}
}

func (a *cli) canAsk() bool {
	return !a.yes && !a.json && isTerminal(os.Stdin) && isTerminal(os.Stderr)
}

// ask takes Enter for yes, and the end of input for no.
func ask(question string) bool { return confirmed(question+" [Y/n] ", "", "y", "yes") }

// askDefaultNo is for what cannot be undone.
func askDefaultNo(question string) bool { return confirmed(question+" [y/N] ", "y", "yes") }

func confirmed(prompt string, agreeing ...string) bool {
	fmt.Fprint(os.Stderr, prompt)
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	return err == nil && slices.Contains(agreeing, strings.ToLower(strings.TrimSpace(answer)))
}

func (a *cli) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check each link from Ctrl+G to a plan", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd) },
	}
}

func (a *cli) doctor(cmd *cobra.Command) error {
	machine, machineErr := a.machine()
	found, projectErr := project.Find(a.project)
	if err := cmp.Or(machineErr, projectErr); err != nil {
		return err
	}
	checks, broken := machine.Doctor(cmd.Context(), found), 0
	for _, check := range checks {
		if check.State == setup.Broken {
			broken++
		}
		if !a.json {
			printWrapped(fmt.Sprintf("%-8s %-14s ", check.State, check.Name), check.Detail)
		}
		if !a.json && check.Fix != "" {
			printText(fmt.Sprintf("%23s %s", "fix:", check.Fix))
		}
	}
	if a.json {
		printJSON(checks)
	}
	if broken > 0 {
		return fmt.Errorf("%s failed", text.Count(broken, "check"))
	}
	return nil
}
