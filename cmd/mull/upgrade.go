package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/files/jsondoc"
	"mull/internal/text/hint"
)

// upgradeCommand runs the copy of install.sh that installing left in the state folder,
// so that fetching and building are written once.
func (a *cli) upgradeCommand() *cobra.Command {
	var from string
	var dryRun bool
	cmd := &cobra.Command{Use: "upgrade", Short: "Reinstall from where mull came from, and refresh its setup", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&from, "from", "", "a checkout, git URL or release archive to use from now on")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be installed")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		machine, err := a.machine()
		if err != nil {
			return err
		}
		kept := machine.Dirs.Paths().Installer()
		remembered, err := os.ReadFile(filepath.Join(kept, "source"))
		if err != nil {
			return hint.Add(errors.New("this mull was not installed by install.sh, so it has no source to go back to"), "run install.sh once")
		}
		source, prefix := cmp.Or(from, strings.TrimSuffix(string(remembered), "\n")), filepath.Dir(machine.Program)
		outcome := jsondoc.Empty.Set("source", source).Set("prefix", prefix).Set("upgraded", !dryRun)
		if dryRun && a.json {
			printJSON(outcome)
			return nil
		} else if dryRun {
			printText(fmt.Sprintf("Would install from %s into %s.", source, prefix))
			return nil
		}
		args := []string{filepath.Join(kept, "install.sh"), "--from", source, "--prefix", prefix, "--no-setup"}
		run := func(program string, args ...string) error {
			child := exec.CommandContext(cmd.Context(), program, args...)
			child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
			if a.json {
				child.Stdout = os.Stderr
			}
			return child.Run()
		}
		if run("sh", args...) != nil {
			return hint.Add(errors.New("the upgrade failed"), "to use another source, run: mull upgrade --from SOURCE")
		}
		// By the new program, which knows what it needs.
		if (machine.IsSetUp() || machine.HasServers()) && run(machine.Program, "setup", "--refresh", "--yes") != nil {
			return hint.Add(errors.New("mull was upgraded, but its setup was not refreshed"), "fix the cause above, then run: mull setup")
		}
		if a.json {
			printJSON(outcome)
		}
		return nil
	}
	return cmd
}
