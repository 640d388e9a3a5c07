package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// environment is all that a measured program is told of the machine.
func environment(home string) []string {
	return []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
}

func claudeIn(home string) string { return filepath.Join(home, ".claude") }

func transcriptsIn(home string) []string { return transcriptsOf(claudeIn(home)) }

// gitIn returns a function that runs git in the repository at root.
func gitIn(home, root string) func(stdin string, args ...string) (string, error) {
	// Maintenance would go on in the background, and be counted as mull's work.
	options := []string{
		"-C", root, "-c", "user.name=b", "-c", "user.email=b@example.com", "-c", "maintenance.auto=false",
	}
	return func(stdin string, args ...string) (string, error) {
		cmd := exec.CommandContext(context.Background(), "git", options...)
		cmd.Args = append(cmd.Args, args...)
		cmd.Env = environment(home)
		cmd.Stdin = strings.NewReader(stdin)
		out, err := cmd.CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("git %s: %w\n%s", args[0], err, out)
		}
		return string(out), nil
	}
}

// importedCommit is a commit in the language of git fast-import. It gives all the files the same content.
func importedCommit(at time.Time, subject string, files []string, content string) string {
	var commit strings.Builder
	fmt.Fprintf(&commit, "commit refs/heads/main\ncommitter b <b@example.com> %d +0000\n", at.Unix())
	fmt.Fprintf(&commit, "data %d\n%s\n", len(subject)+1, subject)
	for _, file := range files {
		fmt.Fprintf(&commit, "M 644 inline %s\ndata %d\n%s\n", file, len(content), content)
	}
	return commit.String()
}

// importRepository makes a repository at root out of imported commits, and checks out the last.
func importRepository(home, root, commits string) error {
	if err := os.MkdirAll(root, 0o700); err != nil {
		return err
	}
	git := gitIn(home, root)
	if _, err := git("", "init", "-b", "main"); err != nil {
		return err
	}
	if _, err := git(commits, "fast-import"); err != nil {
		return err
	}
	_, err := git("", "checkout", "-f", "main")
	return err
}
