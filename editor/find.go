package editor

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"mull/internal/text/hint"
)

// loopVariable holds "COUNT:FILE" for an editor that mull starts. If that editor is a
// script that calls mull again, the next mull passes over the first COUNT candidates.
const loopVariable = "MULL_EDITING"

// otherStandIns are programs that stand in for the editor, as mull does.
var otherStandIns = []string{"cc-reflect", "cc-hall"}

// Command is the user's real editor.
type Command struct {
	words []string
	// rank is its place among the candidates, counted from 1.
	rank int
}

// Name is the editor's program name.
func (c Command) Name() string { return filepath.Base(c.words[0]) }

// Find returns the real editor for file: the editor setting, else VISUAL or
// EDITOR, else one on PATH. It is never mull.
func Find(setting, file string) (Command, error) {
	tried := alreadyTried(file)
	for i, c := range candidates(setting) {
		if i < tried || strings.TrimSpace(c.value) == "" {
			continue
		}
		words, err := splitCommand(c.value)
		if err != nil {
			return Command{}, c.cannotStart(err)
		}
		if namesStandIn(words[0]) {
			continue
		}
		words[0], err = exec.LookPath(words[0])
		if err != nil {
			return Command{}, c.cannotStart(err)
		}
		return Command{words: words, rank: i + 1}, nil
	}
	return Command{}, withSettingHint(errors.New("found no editor other than mull"))
}

// candidate is a command that may be the user's editor, and where it was found.
type candidate struct{ source, value string }

func candidates(setting string) []candidate {
	found := []candidate{
		{"the editor setting", setting},
		{"VISUAL", os.Getenv("VISUAL")},
		{"EDITOR", os.Getenv("EDITOR")},
	}
	for _, choice := range Installed() {
		found = append(found, candidate{"PATH", choice.Setting})
	}
	return found
}

func (c candidate) cannotStart(err error) error {
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		err = lookup.Err // The message below names the command already.
	}
	return withSettingHint(fmt.Errorf("cannot start %q, from %s: %w", c.value, c.source, err))
}

// CalledBack reports whether this mull was started by the editor that another mull chose for file.
func CalledBack(file string) bool { return alreadyTried(file) > 0 }

// alreadyTried returns how many candidates have led back to mull for this file.
func alreadyTried(file string) int {
	count, editing, _ := strings.Cut(os.Getenv(loopVariable), ":")
	if tried, err := strconv.Atoi(count); err == nil && editing == file {
		return tried
	}
	return 0
}

func withSettingHint(err error) error {
	return hint.Add(err, "choose one with: mull config set editor COMMAND")
}

// splitCommand reads shell words, with ~ and variables but no command substitution.
// An unquoted path with spaces is taken whole if such a program exists.
func splitCommand(value string) ([]string, error) {
	if strings.Contains(value, "<(") || strings.Contains(value, ">(") {
		return nil, errors.New("it is not run by a shell, so it cannot hold a substitution")
	}
	value = strings.TrimSpace(value)
	if program, found := leadingProgram(value); found {
		args, err := shell.Fields(value[len(program):], nil)
		return append([]string{program}, args...), err
	}
	words, err := shell.Fields(value, nil)
	if err == nil && len(words) == 0 {
		err = errors.New("it names no program")
	}
	return words, err
}

// leadingProgram returns the longest run of words at the start of value that is the absolute path of a program.
func leadingProgram(value string) (program string, found bool) {
	if !filepath.IsAbs(value) {
		return "", false
	}
	for end := len(value); end > 0; end = strings.LastIndexByte(value[:end], ' ') {
		if _, err := exec.LookPath(value[:end]); err == nil {
			return value[:end], true
		}
	}
	return "", false
}

// IsMull reports whether a value of VISUAL starts mull.
func IsMull(value string) bool {
	words, err := splitCommand(value)
	return err == nil && namesMull(words[0]) && !namesOtherStandIn(words[0])
}

// IsReal reports whether a value of VISUAL starts a program that is here and is no stand-in.
func IsReal(value string) bool {
	words, err := splitCommand(value)
	if err != nil {
		return false
	}
	_, err = exec.LookPath(words[0])
	return err == nil && !namesStandIn(words[0])
}

func namesStandIn(name string) bool { return namesOtherStandIn(name) || namesMull(name) }

func namesOtherStandIn(name string) bool { return slices.Contains(otherStandIns, filepath.Base(name)) }

// namesMull also knows this program under another name, such as a link's.
func namesMull(name string) bool {
	if filepath.Base(name) == "mull" {
		return true
	}
	program, _ := exec.LookPath(name)
	self, _ := os.Executable()
	programInfo, programErr := os.Stat(program)
	selfInfo, selfErr := os.Stat(self)
	return programErr == nil && selfErr == nil && os.SameFile(programInfo, selfInfo)
}
