package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/files/jsondoc"
	"mull/internal/integrate/setup"
	"mull/internal/text/hint"
)

func (c *cli) upgradeCommand() *cobra.Command {
	var from string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "upgrade",
		Short: "Reinstall from where mull came from, and refresh its setup",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return c.upgrade(cmd.Context(), from, dryRun) },
	}
	cmd.Flags().StringVar(&from, "from", "", "a checkout, git URL or release archive to use from now on")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be installed")
	return cmd
}

func (c *cli) upgrade(ctx context.Context, from string, dryRun bool) error {
	machine, err := c.migratedMachine()
	if err != nil {
		return err
	}
	remembered, err := os.ReadFile(machine.Dirs.Paths().InstallSource())
	if err != nil {
		err = errors.New("this mull was not installed by install.sh, so it has no source to go back to")
		return hint.Add(err, "run install.sh once")
	}
	source := cmp.Or(from, strings.TrimSuffix(string(remembered), "\n"))
	prefix := filepath.Dir(machine.Program)
	if !dryRun {
		if err := c.reinstall(ctx, machine, source, prefix); err != nil {
			return err
		}
	}
	if c.json {
		printJSON(jsondoc.Empty.Set("source", source).Set("prefix", prefix).Set("upgraded", !dryRun))
	} else if dryRun {
		printText(fmt.Sprintf("Would install from %s into %s.", source, prefix))
	}
	return nil
}

// reinstall runs the copy of install.sh that installing left in the state folder,
// so that fetching and building are written only once.
func (c *cli) reinstall(ctx context.Context, machine setup.Machine, source, prefix string) error {
	script := machine.Dirs.Paths().InstallScript()
	if err := c.runUpgradeStep(ctx, "sh", script, "--from", source, "--prefix", prefix, "--no-setup"); err != nil {
		return hint.Add(errors.New("the upgrade failed"), "to use another source, run: mull upgrade --from SOURCE")
	}
	if !machine.IsSetUp() && !machine.HasServers() {
		return nil
	}
	// The program at that path is now the new one, and only it knows what it needs.
	if err := c.runUpgradeStep(ctx, machine.Program, "setup", "--refresh", "--yes"); err != nil {
		err = errors.New("mull was upgraded, but its setup was not refreshed")
		return hint.Add(err, "fix the cause above, then run: mull setup")
	}
	return nil
}

// runUpgradeStep lets a program report its own failure. With --json, its output goes to stderr.
func (c *cli) runUpgradeStep(ctx context.Context, program string, args ...string) error {
	child := exec.CommandContext(ctx, program, args...)
	child.Stdin = os.Stdin
	child.Stdout = os.Stdout
	child.Stderr = os.Stderr
	if c.json {
		child.Stdout = os.Stderr
	}
	return child.Run()
}
