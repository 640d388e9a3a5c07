package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/files/safefile"
	"mull/internal/host/hosts"
	"mull/internal/integrate/setup"
	"mull/internal/project"
	"mull/internal/system/clock"
	"mull/internal/text"
	"mull/internal/text/hint"
)

const (
	alreadySetUp = "mull is set up; nothing to change."
	howToSetUp   = "to set mull up later, run: mull setup"
)

var errDeclined = errors.New("nothing was changed")

func (c *cli) machine() (setup.Machine, error) {
	dirs, err := c.dirs()
	if err != nil {
		return setup.Machine{}, err
	}
	here, _ := project.Find(c.project) // Setup works in a folder that is gone too.
	program, err := os.Executable()
	return setup.Machine{Dirs: dirs, OnlyHost: c.host != "", Clock: clock.System(), Program: program, Project: here}, err
}

// migratedMachine is for a command that reads what an earlier mull may have recorded.
// A failed migration is only a warning, since it must not keep anyone from uninstalling.
func (c *cli) migratedMachine() (setup.Machine, error) {
	machine, err := c.machine()
	if err == nil {
		warn(machine.Dirs.Paths().Migrate(""))
	}
	return machine, err
}

type setupOptions struct {
	oldTool     string
	dryRun      bool
	refresh     bool
	withServer  bool
	keepSandbox bool
}

func (c *cli) setupCommand() *cobra.Command {
	var options setupOptions
	cmd := &cobra.Command{
		Use:   "setup [claude|codex|pi|cursor]",
		Short: "Wire mull into Claude Code, Codex or pi",
		Long: `Make mull an agent's editor, register its hooks, and install its skills with the permissions
that they need. It shows the changes and asks first. With no name, it offers each agent that it finds.

With cursor, only register mull's MCP server there.`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: append(hosts.Names(), "cursor"),
		RunE:      func(_ *cobra.Command, args []string) error { return c.runSetup(options, args) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.dryRun, "dry-run", false, "show the changes and make none")
	flags.StringVar(&options.oldTool, "cc-reflection", "", "`unhook` or keep it, without being asked")
	flags.BoolVar(&options.refresh, "refresh", false, "bring the setup up to date, leaving out what you have removed from it")
	flags.BoolVar(&options.withServer, "mcp", false, "also register mull's MCP server, in the agent named or else in Claude Code")
	flags.BoolVar(&options.keepSandbox, "keep-sandbox", false, "make no exception for mull in Claude Code's sandbox")
	completeFlag(cmd, "cc-reflection", "unhook", "keep")
	return cmd
}

func (c *cli) runSetup(options setupOptions, args []string) error {
	modes := map[string]setup.Mode{"": setup.AsBefore, "unhook": setup.Unhook, "keep": setup.Keep}
	mode, known := modes[options.oldTool]
	if !known {
		return misuse(fmt.Errorf("--cc-reflection takes unhook or keep, not %q", options.oldTool))
	}
	machine, err := c.migratedMachine()
	if err != nil {
		return err
	}
	machine.WithServer = options.withServer
	machine.KeepSandbox = options.keepSandbox
	name := cmp.Or(strings.ToLower(argument(args, 0)), c.host)
	switch {
	case name != "" && hosts.CheckName(name) == nil:
		return c.install([]setup.Machine{machine.In(name)}, mode, options)
	case name != "" && (options.refresh || options.oldTool != ""):
		return misuse(fmt.Errorf("--refresh and --cc-reflection do not go with %q", name))
	case name != "":
		return c.register(machine, name, options.dryRun)
	}
	setUp := machine.Each(setup.Machine.IsSetUp)
	switch {
	case options.withServer && !options.refresh:
		// Scripts rely on this flag's meaning Claude Code, whether or not that is on PATH.
		return c.install([]setup.Machine{machine.In(hosts.Names()[0])}, mode, options)
	case options.refresh && setUp[0].IsSetUp():
		return c.install(setUp, mode, options)
	case options.refresh && !options.withServer && machine.HasServers():
		return c.carryOut(machine, machine.RefreshServers(), options.dryRun, alreadySetUp, "Done.")
	}
	found := machine.Each(setup.Machine.IsPresent)
	if !found[0].IsPresent() && !c.json {
		printProse(`No coding agent is on PATH, so this is for Claude Code. For another, run "mull setup codex" or "mull setup pi".`)
		fmt.Println()
	}
	return c.install(c.chooseHosts(found, options), mode, options)
}

// chooseHosts asks about each that is new to mull, if there are several.
func (c *cli) chooseHosts(found []setup.Machine, options setupOptions) []setup.Machine {
	if len(found) == 1 || options.dryRun || !c.canAsk() {
		return found
	}
	return slices.DeleteFunc(found, func(m setup.Machine) bool {
		return !m.IsSetUp() && !ask("Set mull up in "+m.HostName()+"?")
	})
}

func (c *cli) install(machines []setup.Machine, mode setup.Mode, options setupOptions) error {
	if len(machines) == 0 {
		return hint.Add(errDeclined, howToSetUp)
	}
	var plans []*setup.Plan
	var names []string
	for _, machine := range machines {
		plan, err := c.planInstall(machine, mode, options)
		if err != nil {
			return err
		}
		plans = append(plans, plan)
		names = append(names, machine.HostName())
	}
	done := "Done. Restart " + text.And(names) + " and press Ctrl+G."
	err := c.carryOut(machines[0], setup.Joined(plans), options.dryRun, alreadySetUp, done)
	if errors.Is(err, errDeclined) {
		return hint.Add(err, howToSetUp)
	}
	if err != nil {
		return err
	}
	if !options.dryRun && !options.refresh && !c.json {
		// Setup itself has succeeded, whatever comes of this.
		warn(c.with(c.offerIndexing)(nil, nil))
		warn(c.with(c.offerReading)(nil, nil))
	}
	return nil
}

func (c *cli) planInstall(machine setup.Machine, mode setup.Mode, options setupOptions) (*setup.Plan, error) {
	if options.refresh && machine.IsSetUp() {
		mode = setup.Refresh
	}
	plan, err := machine.Install(mode)
	if err != nil || mode != setup.AsBefore || !plan.UnhooksOldTool() || options.dryRun || !c.canAsk() {
		return plan, err
	}
	if ask("cc-reflection is installed. Unhook it from Claude Code? Every seed stays.") {
		return plan, nil
	}
	return machine.Install(setup.Keep)
}

func (c *cli) register(machine setup.Machine, name string, dryRun bool) error {
	if name != "cursor" {
		err := fmt.Errorf("setup takes claude, codex, pi or cursor, not %q", name)
		return misuse(hint.Add(err, "any other agent can run the MCP server: mull mcp"))
	}
	agent := machine.Cursor()
	plan, err := machine.Register(agent)
	if err != nil {
		return err
	}
	unchanged := "mull is set up in " + agent.Name + "; nothing to change."
	return c.carryOut(machine, plan, dryRun, unchanged, "Done. Restart "+agent.Name+" to get mull's tools.")
}

// carryOut shows a plan, asks, and applies it. It ends by saying either unchanged or done.
func (c *cli) carryOut(machine setup.Machine, plan *setup.Plan, dryRun bool, unchanged, done string) error {
	say := printText
	if c.json {
		say = func(string) {}
		printJSON(plan)
	} else {
		printPlanChanges(plan)
	}
	if len(plan.Changes) == 0 {
		say(unchanged)
		if dryRun {
			return nil
		}
		return plan.Apply() // It may still have a choice about cc-reflection to record.
	}
	if dryRun {
		say("Nothing was changed.")
		return nil
	}
	if err := c.confirmChanges(); err != nil {
		return err
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	if safefile.Exists(machine.BackupsDir()) {
		say("Earlier versions of your files are in " + machine.BackupsDir())
	}
	say(done)
	return nil
}

func (c *cli) confirmChanges() error {
	if c.yes {
		return nil
	}
	if !c.canAsk() {
		return hint.Add(errors.New("nothing was changed, since there is no terminal to ask on"), "add --yes")
	}
	if !ask("Make these changes?") {
		return errDeclined
	}
	return nil
}

// printPlanChanges prints the changes file by file, and then the notes.
func printPlanChanges(plan *setup.Plan) {
	var files []string
	byFile := map[string][]setup.Change{}
	for _, change := range plan.Changes {
		if byFile[change.File] == nil {
			files = append(files, change.File)
		}
		byFile[change.File] = append(byFile[change.File], change)
	}
	shownDiff := false
	for _, file := range files {
		printText(file)
		for _, change := range byFile[file] {
			printText("  " + change.What)
			// The same block goes into each file, and is shown once.
			if _, hunks, found := strings.Cut(change.Diff, "\n@@"); found && !shownDiff {
				printDiff("@@" + hunks)
				shownDiff = true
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
