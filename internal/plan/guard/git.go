package guard

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text"
)

// gitReaders only read, unless they are given one of refusedGitFlags.
var gitReaders = []string{
	"log", "show", "blame", "diff", "status", "grep", "ls-files", "ls-tree", "rev-parse", "rev-list", "shortlog",
	"merge-base", "show-ref", "for-each-ref", "name-rev", "cherry", "check-ignore", "describe",
}

var refusedGitFlags = allBut{
	long: "output ext-diff textconv filters no-index untracked no-exclude-standard open-files-in-pager " +
		"show-signature help recurse-submodules submodule",
}

const (
	// refFilters make branch and tag list, whatever operands follow.
	refFilters = "--list --contains --no-contains --merged --no-merged --points-at"
	refLayout  = "--sort --format"
)

// gitListers list with these flags, and write with others or with an operand.
var gitListers = map[string]flags{
	"branch": {
		switches: "-a -r -v --all --remotes --verbose --show-current --no-color " + refFilters,
		valued:   refLayout,
	},
	"tag":           {switches: "-l -n " + refFilters, valued: refLayout, numbers: true},
	"remote":        {switches: "-v --verbose"},
	"reflog":        {switches: "--oneline --all --date", valued: "-n", numbers: true},
	"stash list":    {switches: "--oneline"},
	"worktree list": {switches: "--porcelain"},
}

func gitCommands() string {
	return strings.Join(slices.Concat(gitReaders, slices.Sorted(maps.Keys(gitListers))), ", ")
}

func checkGit(c command) error {
	// Given a path outside the project, git diff compares whole folders.
	c.Readable = c.Readable[:1]
	for startsWith(c.args, "--no-pager") || startsWith(c.args, "-C") && len(c.args) > 1 {
		if c.args[0] == "-C" {
			c.args = c.args[1:]
			c.dir = project.Resolve(c.dir, c.args[0])
		}
		c.args = c.args[1:]
	}
	if err := c.checkSameRepository(); err != nil {
		return err
	}
	if c.Denied.CoversCommand(slices.Concat([]string{"git"}, c.args)) {
		return errors.New("the user's rules do not let this git command run unasked")
	}
	for start, allowed := range gitListers {
		if startsWith(c.args, start) {
			return c.checkGitListing(start, allowed)
		}
	}
	if len(c.args) == 0 || !slices.Contains(gitReaders, c.args[0]) {
		return fmt.Errorf("git may only read, with one of: %s", gitCommands())
	}
	if err := gravest(refusedGitFlags.check(c), c.checkDeniedInGit(c.dir, c.args)); err != nil {
		return err
	}
	switch c.args[0] {
	case "grep":
		return c.checkGitGrep()
	case "diff":
		if _, inRepository := git.FindWorktree(c.dir); !inRepository && printsFiles("diff", c.args) {
			return c.checkGitDiffOfFiles()
		}
	}
	return nil
}

// checkGitDiffOfFiles is for a project without a repository, where git diff does what diff does.
func (c command) checkGitDiffOfFiles() error {
	operands := slices.DeleteFunc(slices.Clone(c.args[1:]), func(arg string) bool { return !exists(c.dir, arg) })
	if len(operands) < 2 {
		return nil
	}
	c.args = operands
	return checkDiff(c)
}

// checkSameRepository refuses a folder that has a repository of its own, whose config can name commands to run.
func (c command) checkSameRepository() error {
	root := c.Readable[0]
	for folder := c.dir; folder != root; folder = filepath.Dir(folder) {
		if !project.Within(root, folder) || exists(folder, ".git") || exists(folder, "HEAD") && !isFolder(folder, "HEAD") {
			return fmt.Errorf("%s may only be run in the project's own repository", c.name)
		}
	}
	return c.checkRead(c.dir, ".")
}

func (c command) checkGitListing(verb string, allowed flags) error {
	given, err := allowed.parse("git "+verb, c.args[len(strings.Fields(verb)):])
	if err != nil {
		return err
	}
	if len(given.operands) > 0 && !given.has("-l "+refFilters) {
		return fmt.Errorf("git %s may only list", verb)
	}
	if verb == "remote" && len(given.flags) > 0 {
		remotes, _ := git.Repo{Dir: c.dir}.Remotes(context.Background())
		if gitLogin().MatchString(remotes) {
			return errGitLogin
		}
	}
	return nil
}

// checkGitGrep refuses a search of files that git tracks, if a secret one is among them.
func (c command) checkGitGrep() error {
	// Its -O opens the files that match in another program.
	if err := (allBut{letters: "O"}).check(c); err != nil {
		return err
	}
	words, paths := c.args[1:], []string(nil)
	// After a flag, the dashes may be that flag's value.
	if at := slices.Index(c.args, "--"); at > 1 && !isFlag(c.args[at-1]) {
		words, paths = c.args[1:at], c.args[at+1:]
	}
	// Any of the words may be a revision. The empty one stands for the index.
	for _, revision := range slices.Concat([]string{""}, slices.DeleteFunc(slices.Clone(words), isFlag)) {
		tracked, _ := git.Repo{Dir: c.dir}.TrackedWith(context.Background(), revision, paths)
		if at := slices.IndexFunc(tracked, project.IsSecret); at >= 0 {
			return fmt.Errorf("this search would open %s, and %w; name other paths after --", tracked[at], errSecret)
		}
	}
	return nil
}

var errGitLogin = errors.New("git's settings hold a login, and are not shown")

// gitLogin matches a token or a password in a remote's address, or in a header.
var gitLogin = text.Pattern(`(?i)https?://[^/\s]+@|extraheader|password`)

func holdsGitLogin(path string) bool {
	if filepath.Base(path) != "config" || !strings.Contains(path, "/.git/") {
		return false
	}
	data, _ := safefile.Read(path, safefile.MB)
	return gitLogin().Match(data)
}
