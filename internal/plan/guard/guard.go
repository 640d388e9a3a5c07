// Package guard decides which tool calls a planning agent may make: it reads the
// project and writes one file. A call is allowed, refused, or one that the guard is unsure of.
//
// script.go follows a command line through its branches, words.go expands its words,
// and command.go judges each command by the tables in readers.go and refused.go.
package guard

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/project"
)

// Host is the part of host.Agent that the guard needs.
type Host interface {
	Tools() host.ToolNames
	VetCall(call host.ToolCall) error
}

// Rules are the limits of one run. All paths are real paths.
type Rules struct {
	Host Host
	// Readable has the folders that may be read. The first is the project's root.
	Readable []string
	// Writable is the one file that may be written.
	Writable string
	// Denied is what the user's own rules forbid besides.
	Denied host.Denied
	// Allowed has the first words of commands that the user lets run, though the guard is unsure of them.
	Allowed []string
}

// unsureError is about a command that is neither plainly a read nor plainly forbidden.
type unsureError struct{ error }

func unsure(format string, args ...any) error { return unsureError{fmt.Errorf(format, args...)} }

// IsUnsure reports whether an error of Check is a doubt, which the user may settle.
func IsUnsure(err error) bool { return errors.As(err, new(unsureError)) }

func isRefusal(err error) bool { return err != nil && !IsUnsure(err) }

// gravest returns the first refusal or, if there is none, the first doubt.
func gravest(errs ...error) error {
	if at := slices.IndexFunc(errs, isRefusal); at >= 0 {
		return errs[at]
	}
	return cmp.Or(errs...)
}

var errSecret = errors.New(".env files may hold secrets and are not read")

// Check returns nil if a call that is made in dir is allowed, and otherwise the reason, worded for the agent.
func (r Rules) Check(call host.ToolCall, dir string) error {
	if err := r.Host.VetCall(call); err != nil {
		return err
	}
	if dir == "" {
		dir = r.Readable[0]
	}
	switch call.Category {
	case transcript.Ask:
		return nil
	case transcript.Shell:
		return r.checkScriptInTime(dir, call.Command)
	}
	if len(call.Paths) == 0 {
		return notAvailable(call)
	}
	for _, path := range call.Paths {
		if err := r.checkPath(call, dir, path); err != nil {
			return err
		}
	}
	return nil
}

// checkScriptInTime gives up on a slow check, because a host runs the command if its hook times out.
func (r Rules) checkScriptInTime(dir, source string) error {
	const patience = 20 * time.Second
	verdict := make(chan error, 1)
	go func() { verdict <- r.checkScript(dir, source) }()
	select {
	case err := <-verdict:
		return err
	case <-time.After(patience):
		return errors.New("the command covers too many files to check; name fewer, or smaller folders")
	}
}

func notAvailable(call host.ToolCall) error {
	return fmt.Errorf("%s is not available while planning", call.Tool)
}

func (r Rules) checkPath(call host.ToolCall, dir, path string) error {
	switch call.Category {
	case transcript.Read:
		return r.checkRead(dir, path)
	case transcript.Edit:
		return r.checkWrite(dir, path)
	case transcript.Search:
		if call.Tool == r.Host.Tools().List {
			return r.checkListing(dir, path, call.Pattern)
		}
		return r.checkSearch(dir, path, call.Pattern)
	}
	return notAvailable(call)
}

func (r Rules) checkWrite(dir, path string) error {
	if project.Resolve(dir, path) != r.Writable {
		return fmt.Errorf("the only file you may write is %s; describe other changes in the plan", r.Writable)
	}
	return nil
}

func (r Rules) checkRead(dir, path string) error {
	resolved := project.Resolve(dir, path)
	if project.IsSecret(resolved) || project.IsSecret(path) {
		return errSecret
	}
	if holdsGitLogin(resolved) {
		return errGitLogin
	}
	if r.Denied.CoversFile(dir, path) {
		return deniedError(path)
	}
	holdsIt := func(folder string) bool { return project.Within(folder, resolved) }
	if strings.HasPrefix(path, "~") || !slices.ContainsFunc(r.Readable, holdsIt) {
		return fmt.Errorf("%s is outside the project, %s; the user's setting allow_folders can add a folder",
			path, r.Readable[0])
	}
	return nil
}

// checkSearch is for a search in the text of files. Its glob only picks among the files in the folder.
func (r Rules) checkSearch(dir, folder, glob string) error {
	if project.IsSecret(glob) {
		return errSecret
	}
	return r.checkRead(dir, folder)
}

// checkListing is for a search by name. It shows no file's text, but its glob can lead out of the folder.
func (r Rules) checkListing(dir, folder, glob string) error {
	if err := r.checkRead(dir, folder); err != nil {
		return err
	}
	if strings.Contains(glob, "../") {
		return errors.New(`write the pattern without ".."`)
	}
	return r.checkRead(project.Resolve(dir, folder), fixedFolder(glob))
}

// fixedFolder returns the folder in which a glob starts to match.
func fixedFolder(glob string) string {
	if at := strings.IndexAny(glob, "*?[{"); at >= 0 {
		glob = glob[:at]
	}
	// The letter stands for whatever is matched, so that the last part is always a name.
	return filepath.Dir(glob + "x")
}
