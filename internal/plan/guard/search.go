package guard

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/match"

	"mull/internal/project"
	"mull/internal/text"
)

// search is a command that reads the files in folders. The guard looks through those folders first,
// and refuses the search if it could open a file that may not be read.
type search struct {
	command
	// recursive searches go below the first level, and followsLinks ones go wherever a link leads.
	recursive, followsLinks bool
	// skipsFile and skipsFolder may only say yes where every version of the program would.
	skipsFile, skipsFolder func(path string) bool
	// advice says how to leave a file out.
	advice  string
	visited map[string]bool
}

func (s search) check(paths []string) error {
	if err := s.checkFiles(paths); err != nil {
		return err
	}
	s.visited = map[string]bool{}
	for _, path := range paths {
		if err := s.checkFolder(project.Resolve(s.dir, path)); err != nil {
			return err
		}
	}
	return nil
}

func (s search) checkFolder(folder string) error {
	if s.visited[folder] {
		return nil
	}
	s.visited[folder] = true
	// What the guard cannot list, the search cannot either.
	entries, _ := os.ReadDir(folder)
	mayBeDenied := s.Denied.Reaches(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		isLink := entry.Type()&fs.ModeSymlink != 0
		var err error
		switch {
		case isLink && !s.followsLinks:
		case entry.IsDir() || isLink && isFolder(folder, path):
			if !s.recursive || s.skipsFolder(path) {
				continue
			}
			if isLink {
				err = s.checkRead(s.dir, path)
				path = project.RealPath(path)
			}
			if err == nil {
				err = s.checkFolder(path)
			}
		case isLink || mayBeDenied || project.IsSecret(path) || holdsGitLogin(path):
			err = s.checkFile(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s search) checkFile(path string) error {
	err := s.checkRead(s.dir, path)
	if err == nil || s.skipsFile(path) {
		return nil
	}
	return fmt.Errorf("this search would open %s, and %w; name other folders, add %s, or use the %s tool",
		path, err, s.advice, s.Host.Tools().Search)
}

// mayMatch reports whether any version of a program could take a glob to match a file.
func mayMatch(glob, path string) bool {
	glob, path = strings.ToLower(glob), strings.ToLower(path)
	if strings.ContainsAny(glob, `[\!^`) {
		return true
	}
	lastPart := glob[strings.LastIndex(glob, "/")+1:]
	matches, err := doublestar.Match(lastPart, filepath.Base(path))
	return matches || err != nil || lastPart == "" || strings.Count(glob, "{") != strings.Count(lastPart, "{") ||
		match.Match(path, glob)
}

var plainGlob = text.Pattern(`^[\w.*-]+$`)

// surelyMatches reports whether every version of a program takes a glob to match a file's name.
func surelyMatches(glob, path string) bool {
	return plainGlob().MatchString(glob) && match.Match(filepath.Base(path), glob)
}

func anyGlob(globs []string, matches func(glob, path string) bool, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return matches(glob, path) })
}

// searchedPaths returns the operands that are not the pattern.
func searchedPaths(given arguments) []string {
	if given.has("-e --regexp -f --file --files") {
		return given.operands
	}
	_, paths := takeProgram(given.operands)
	return paths
}
