// Package guard decides which tool calls a planning agent may make: it reads the
// project and writes one file. Whatever the guard does not understand, it refuses.
package guard

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/host/claude"
	"mull/internal/project"
)

// Rules are the limits of one run. All paths are real paths.
type Rules struct {
	// Readable folders; the first is the project's root.
	Readable []string
	Writable string
}

// Check returns nil if the call is allowed, and otherwise the reason, worded for the agent.
func (r Rules) Check(tool string, input claude.ToolInput, dir string) error {
	if dir == "" {
		dir = r.Readable[0]
	}
	switch tool {
	case "Write", "Edit", "MultiEdit":
		if project.Resolve(dir, input.FilePath) != r.Writable {
			return fmt.Errorf("the only file you may write is %s; describe other changes in the plan", r.Writable)
		}
		return nil
	case "Read":
		return r.checkRead(dir, input.FilePath)
	case "Grep":
		if project.IsSecret(input.Glob) {
			return errSecret
		}
		return r.checkRead(dir, input.Path)
	case "Glob":
		if err := r.checkRead(dir, input.Path); err != nil {
			return err
		}
		if strings.Contains(input.Pattern, "../") {
			return errors.New(`write the pattern without ".."`)
		}
		return r.checkRead(project.Resolve(dir, input.Path), fixedFolder(input.Pattern))
	case "Bash":
		return r.checkScript(dir, input.Command)
	}
	return fmt.Errorf("%s is not available while planning", tool)
}

var errSecret = errors.New(".env files may hold secrets and are not read")

func (r Rules) checkRead(dir, path string) error {
	resolved := project.Resolve(dir, path)
	if project.IsSecret(resolved) || project.IsSecret(path) {
		return errSecret
	}
	inside := func(folder string) bool { return project.Within(folder, resolved) }
	if strings.HasPrefix(path, "~") || !slices.ContainsFunc(r.Readable, inside) {
		return fmt.Errorf("%s is outside the project, and only %s may be read", path, r.Readable[0])
	}
	return nil
}

// fixedFolder returns the folder in which a glob starts to match.
func fixedFolder(pattern string) string {
	if at := strings.IndexAny(pattern, "*?[{"); at >= 0 {
		pattern = pattern[:at]
	}
	return filepath.Dir(pattern + "x")
}
