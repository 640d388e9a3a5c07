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

// promptMenus are programs that stand in for the editor, as mull does.
var promptMenus = []string{"mull", "cc-reflect", "cc-hall"}

// Command is the user's real editor.
type Command struct {
	words []string
	rank  int // its place among the candidates, from 1
}

// Name is the editor's program name.
func (c Command) Name() string { return filepath.Base(c.words[0]) }

// Find returns the real editor for file: the editor setting, else VISUAL or
// EDITOR, else one on PATH. It is never mull.
func Find(setting, file string) (Command, error) {
	tried := alreadyTried(file)
	type candidate struct{ source, value string }
	candidates := []candidate{{"the editor setting", setting}, {"VISUAL", os.Getenv("VISUAL")}, {"EDITOR", os.Getenv("EDITOR")}}
	for _, choice := range Installed() {
		candidates = append(candidates, candidate{"PATH", choice.Setting})
	}
	for i, candidate := range candidates {
		if i < tried || strings.TrimSpace(candidate.value) == "" {
			continue
		}
		words, err := splitCommand(candidate.value)
		if err == nil && namesMull(words) {
			continue
		}
		if err == nil {
			words[0], err = exec.LookPath(words[0])
		}
		if err != nil {
			if lookup, ok := errors.AsType[*exec.Error](err); ok {
				err = lookup.Err
			}
			return Command{}, withSettingHint(fmt.Errorf("cannot start %q, from %s: %w", candidate.value, candidate.source, err))
		}
		return Command{words, i + 1}, nil
	}
	return Command{}, withSettingHint(errors.New("found no editor other than mull"))
}

// CalledBack reports whether this mull was started by the editor that another mull chose for file.
func CalledBack(file string) bool { return alreadyTried(file) > 0 }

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
	for end := len(value); end > 0 && filepath.IsAbs(value); end = strings.LastIndexByte(value[:end], ' ') {
		if _, err := exec.LookPath(value[:end]); err == nil {
			args, err := shell.Fields(value[end:], nil)
			return append([]string{value[:end]}, args...), err
		}
	}
	words, err := shell.Fields(value, nil)
	if err == nil && len(words) == 0 {
		err = errors.New("it names no program")
	}
	return words, err
}

// IsMull reports whether a value of VISUAL starts mull.
func IsMull(value string) bool {
	words, err := splitCommand(value)
	return err == nil && namesMull(words) && !slices.Contains(promptMenus[1:], filepath.Base(words[0]))
}

// IsReal reports whether a value of VISUAL starts a program that is here and is no stand-in.
func IsReal(value string) bool {
	words, err := splitCommand(value)
	if err == nil {
		_, err = exec.LookPath(words[0])
	}
	return err == nil && !namesMull(words)
}

func namesMull(words []string) bool {
	if slices.Contains(promptMenus, filepath.Base(words[0])) {
		return true
	}
	program, _ := exec.LookPath(words[0])
	self, _ := os.Executable()
	programInfo, programErr := os.Stat(program)
	selfInfo, selfErr := os.Stat(self)
	return programErr == nil && selfErr == nil && os.SameFile(programInfo, selfInfo)
}
