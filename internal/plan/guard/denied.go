package guard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text"
)

// A host refuses a command that names a denied file. The checks here are for what it cannot see:
// commands that it does not know, files in git's history, and files that a command finds by itself.

func deniedError(path string) error { return fmt.Errorf("the user's rules deny reading %s", path) }

// checkDeniedInGit refuses a git command that could print a denied file without naming it.
func (r Rules) checkDeniedInGit(dir string, args []string) error {
	if !r.Denied.Reaches(r.Readable[0]) {
		return nil
	}
	for _, arg := range args {
		// A path may follow a revision, as in HEAD:x, and need not be on disk.
		_, afterColon, _ := strings.Cut(arg, ":")
		for _, path := range []string{arg, afterColon, arg[strings.LastIndex(arg, ":")+1:]} {
			// After a revision, a path starts at the top of the repository, wherever git is run.
			if path != "" && (r.Denied.CoversFile(dir, path) || r.Denied.CoversFile(r.Readable[0], path)) {
				return deniedError(path)
			}
		}
	}
	if args[0] == "show" || args[0] == "diff" {
		if err := onlyCommitsByID(dir, args[1:]); err != nil {
			return err
		}
	}
	if !printsFiles(args[0], args[1:]) {
		return nil
	}
	var paths []string
	if at := slices.Index(args, "--"); at >= 0 {
		paths = args[at+1:]
	}
	if args[0] == "show" && len(paths) == 0 && showsOnlyNamedFiles(args[1:]) {
		return nil
	}
	isNoFile := func(path string) bool { return !isFile(dir, path) }
	widens := func(arg string) bool { return strings.HasPrefix(arg, "--full-d") }
	if len(paths) == 0 || slices.ContainsFunc(paths, isNoFile) || slices.ContainsFunc(args, widens) {
		return r.mustNameFiles("git " + args[0])
	}
	return nil
}

// objectID matches an id at the start of a revision, or at the end of a range.
var objectID = text.Pattern(`(?:^|\.\.)([[:xdigit:]]{4,})\b`)

// onlyCommitsByID refuses the id of a file or a folder, which tells nothing of its path.
func onlyCommitsByID(dir string, args []string) error {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		for _, id := range objectID().FindAllStringSubmatch(arg, -1) {
			if _, err := (git.Repo{Dir: dir}).Resolve(context.Background(), id[1]); err != nil {
				return fmt.Errorf("%s is not a commit, and the user's rules deny some files; write REVISION:PATH", id[1])
			}
		}
	}
	return nil
}

func (r Rules) mustNameFiles(command string) error {
	return errors.New("the user's rules deny some files, so " + command + " must name each file that it prints, " +
		"after --; --stat shows what changed, and the " + r.Host.Tools().Search + " tool searches folders")
}

// asksForPatch matches the flags that have git print what changed, or bring that along.
var asksForPatch = text.Pattern(`^-\w*[puUcmW]|` +
	`^--(patch|unified|cc|dd|binary|check|word-diff|color-words|remerge|diff-merges|function)`)

var asksForVerbose = text.Pattern(`^(-\w*|--)v`)

var summaries = []string{"--stat", "--numstat", "--shortstat", "--name-only", "--name-status", "--no-patch", "-s"}

// printsFiles reports whether a git command may print the text of files that it does not name.
func printsFiles(verb string, args []string) bool {
	// What follows -S or -G is a text to look for, and no flags.
	patch := slices.ContainsFunc(args, func(arg string) bool {
		return asksForPatch().MatchString(arg) && !strings.HasPrefix(arg, "-S") && !strings.HasPrefix(arg, "-G")
	})
	switch verb {
	case "grep":
		return true
	case "diff", "show":
		return patch || !slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(summaries, arg) })
	case "log":
		return patch
	case "status":
		return slices.ContainsFunc(args, asksForVerbose().MatchString)
	}
	return false
}

// showsOnlyNamedFiles reports whether every argument has the form REVISION:PATH.
func showsOnlyNamedFiles(args []string) bool {
	return len(args) > 0 && !slices.ContainsFunc(args, func(arg string) bool {
		return !fileAtRevision().MatchString(arg)
	})
}

var fileAtRevision = text.Pattern(`^[\w./~^@][\w./~^@-]*:.`)

func isFile(dir, path string) bool {
	info, err := os.Stat(project.Resolve(dir, path))
	return err == nil && info.Mode().IsRegular()
}

func isFolder(dir, path string) bool {
	info, err := os.Stat(project.Resolve(dir, path))
	return err == nil && info.IsDir()
}
