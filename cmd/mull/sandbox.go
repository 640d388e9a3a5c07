package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/host/hosts"
	"mull/internal/project"
	"mull/internal/text/hint"
)

// confine keeps an agent from using a command that runs outside its sandbox to read or write a file of its own choice.
func (c *cli) confine(cmd *cobra.Command) error {
	if !slices.Contains(host.WritingVerbs, pathAfterMull(cmd)) || !hosts.CalledByAnAgent() {
		return nil
	}
	dirs, err := c.dirs()
	if err != nil || !hosts.Default(dirs).LeavesSandbox() {
		return err
	}
	const why = "this command runs outside the sandbox"
	if c.baseDir != "" {
		return fmt.Errorf("%s, so an agent cannot give it --base-dir", why)
	}
	file, _ := cmd.Flags().GetString("file")
	if file == "" || file == "-" || isDirectlyIn(dirs.Inbox(), file) {
		return nil
	}
	err = fmt.Errorf("%s, so it reads an agent's --file only from mull's inbox", why)
	return hint.Add(err, "write the file in %s", project.RealPath(dirs.Inbox()))
}

// isDirectlyIn takes the path as it is written, since a link on the way could lead anywhere.
func isDirectlyIn(dir, path string) bool {
	parent, _ := filepath.Split(path)
	return (parent == dir+"/" || parent == project.RealPath(dir)+"/") && !safefile.IsLink(path)
}

// withSandboxHint tells an agent what to do about a write that its sandbox may have refused.
func withSandboxHint(cmd *cobra.Command, err error) error {
	isRefusal := errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.EPERM)
	if !isRefusal || !hosts.CalledByAnAgent() {
		return err
	}
	if !slices.Contains(host.WritingVerbs, pathAfterMull(cmd)) {
		return hint.Add(err, "this command cannot work in a sandbox; use mull's MCP tools, or ask the user to let it run outside")
	}
	program, _ := os.Executable()
	return hint.Add(err, `in a sandbox, run mull as %s with no cd, pipe or other command; `+
		`if that fails too, ask the user to run "mull doctor"`, program)
}
