package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/project"
)

// command is one program with its arguments, as the shell would run it in dir.
type command struct {
	Rules
	dir  string
	name string
	args []string
	// piped is set if the input is sure to be another command's output.
	piped bool
}

func (r Rules) checkCommand(dir string, words []string, piped bool) error {
	c := command{piped: piped, Rules: r, dir: dir, name: filepath.Base(words[0]), args: words[1:]}
	if r.Denied.CoversCommand(words) {
		return fmt.Errorf("the user's rules do not let this %s command run unasked", c.name)
	}
	if err := r.checkRead(dir, "."); err != nil {
		return err
	}
	if words[0] == "echo" {
		// It prints its words, whatever they turn out to be.
		return nil
	}
	var verdict error
	check, isReader := readers()[c.name]
	switch {
	case !isReader:
		verdict = c.checkOther()
	case c.name != words[0]:
		verdict = gravest(check(c), unsure("%s may not be the usual %s", words[0], c.name))
	default:
		verdict = check(c)
	}
	if IsUnsure(verdict) && r.allows(words) {
		verdict = nil
	}
	return gravest(verdict, checkKnown(words...))
}

func (r Rules) allows(words []string) bool {
	return slices.ContainsFunc(r.Allowed, func(start string) bool { return startsWith(words, start) })
}

// startsWith reports whether the first words are those of start, which has spaces between them.
func startsWith(words []string, start string) bool {
	first := strings.Fields(start)
	return len(first) > 0 && len(words) >= len(first) && slices.Equal(words[:len(first)], first)
}

// checkFiles is for arguments that are known to be paths.
func (c command) checkFiles(paths []string) error {
	for _, path := range paths {
		if path == "-" || path == os.DevNull {
			continue
		}
		if err := c.checkRead(c.dir, path); err != nil {
			return err
		}
	}
	return nil
}

// checkAnyPaths treats whatever names an existing file as one, so it need not know what each argument means.
func (c command) checkAnyPaths(args []string) error {
	for _, arg := range args {
		for _, path := range possiblePaths(arg) {
			// A slash at the end of a longer word, as in -d/, is a separator and not the root folder.
			isSeparator := path == "/" && arg != "/"
			mayBeFile := exists(c.dir, path) || project.IsSecret(path) || isWholePath(arg)
			if isSeparator || !mayBeFile {
				continue
			}
			if err := c.checkFiles([]string{path}); err != nil {
				return err
			}
		}
	}
	return nil
}

// possiblePaths returns a word, and those of its ends that a program may take for a path.
func possiblePaths(arg string) []string {
	paths := []string{arg}
	// A path may follow a long flag or a revision, as in --file=x or HEAD:x.
	if at := strings.LastIndexAny(arg, "=:"); at >= 0 {
		paths = append(paths, arg[at+1:])
	}
	// In -nfFILE, any of the letters may take the rest as its value.
	if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") {
		for i := 2; i < len(arg); i++ {
			paths = append(paths, arg[i:])
		}
	}
	return paths
}

// isWholePath tells /home/x, whether or not it exists, from a word such as /api/users.
func isWholePath(word string) bool {
	below, isAbsolute := strings.CutPrefix(word, "/")
	top, _, _ := strings.Cut(below, "/")
	return strings.HasPrefix(word, "~") || isAbsolute && top != "" && exists("/", top)
}

func exists(dir, path string) bool {
	_, err := os.Lstat(project.Resolve(dir, path))
	return err == nil
}
