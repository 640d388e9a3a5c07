// Package trigger says at which moment of a session a lesson is given: before a command, an edit or a stop.
//
// A Trigger is what a person writes. A Watch follows one through a session, and is driven in the same way
// by the hooks and by a Replay of past transcripts. Nothing here runs, allows or rewrites anything.
package trigger

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"mull/internal/history/shell"
)

// Action is what a trigger does when it fires.
type Action string

// The actions.
const (
	// Remind holds the call once, and lets a second try through.
	Remind Action = "remind"
	// Ask has the user decide.
	Ask Action = "ask"
	// Block refuses the call.
	Block Action = "block"
)

// Actions go from the mildest to the strictest.
var Actions = []Action{Remind, Ask, Block}

// Trigger names a moment, with its conditions. Fields lists them with their meanings.
type Trigger struct {
	Command string `json:"command,omitempty"`
	Edit    string `json:"edit,omitempty"`
	Stop    bool   `json:"stop,omitempty"`

	AfterEdit string `json:"after_edit,omitempty"`
	Text      string `json:"text,omitempty"`
	Branch    string `json:"branch,omitempty"`

	UnlessRan    string `json:"unless_ran,omitempty"`
	UnlessEdited string `json:"unless_edited,omitempty"`

	Action Action `json:"action"`
}

// Field is one of a trigger's texts. Name is its flag, and with underscores its key in a page.
type Field struct {
	Name, Usage string
	Value       *string
	check       func(string) error
}

// Fields returns all but Stop, which has no text.
func (t *Trigger) Fields() []Field {
	return []Field{
		{"command", "before a command with these `WORDS`: a program and some of its arguments", &t.Command, checkWords},
		{"edit", "before a file that fits `GLOB` changes", &t.Edit, checkGlob},
		{"after-edit", "only if a file that fits `GLOB` was edited since the last commit", &t.AfterEdit, checkGlob},
		{"text", "only if the command, or the text being added, matches `REGEX`", &t.Text, checkRegexp},
		{"branch", "only on a branch that fits `GLOB`", &t.Branch, checkGlob},
		{"unless-ran", "unless a command with these `WORDS` has passed since the last such edit", &t.UnlessRan, checkWords},
		{"unless-edited", "unless a file that fits `GLOB` was edited too", &t.UnlessEdited, checkGlob},
		{"action", "the `ACTION`: remind (the default), ask or block", (*string)(&t.Action), checkAction},
	}
}

// longestField is in bytes. It bounds what a repository's page can make a hook do.
const longestField = 500

// Checked returns the trigger with its default action, or what is wrong with it.
func (t Trigger) Checked() (Trigger, error) {
	t.Action = Action(strings.ToLower(string(cmp.Or(t.Action, Remind))))
	for _, field := range t.Fields() {
		switch value := *field.Value; {
		case value == "":
		case len(value) > longestField || strings.ContainsFunc(value, unicode.IsControl):
			return t, fmt.Errorf("%s must be one line, of at most %d characters", field.Name, longestField)
		case field.Name != "text" && strings.ContainsAny(value, "“”‘’"):
			return t, fmt.Errorf("%s is %s: its quotes must be straight ones", field.Name, value)
		case field.check(value) != nil:
			return t, fmt.Errorf("%s is %q: %w", field.Name, value, field.check(value))
		}
	}
	moments := slices.DeleteFunc([]bool{t.Command != "", t.Edit != "", t.Stop}, func(isSet bool) bool { return !isSet })
	switch {
	case len(moments) != 1:
		return t, errors.New("a trigger needs exactly one moment: command, edit or stop")
	case t.Stop && t.Text != "":
		return t, errors.New("a stop has no text to match")
	}
	return t, nil
}

func checkWords(words string) error {
	_, err := shell.ParsePattern(words)
	return err
}

func checkGlob(glob string) error {
	switch {
	case !doublestar.ValidatePattern(glob):
		return errors.New("a bracket or a brace is not closed")
	case strings.HasPrefix(glob, "~") || strings.HasPrefix(glob, "../"):
		return errors.New("it must start from the project's root")
	}
	return nil
}

func checkRegexp(expression string) error {
	_, err := regexp.Compile(expression)
	return err
}

func checkAction(action string) error {
	if !slices.Contains(Actions, Action(action)) {
		return errors.New("it must be remind, ask or block")
	}
	return nil
}

// HasMemory reports whether the trigger depends on what a session has done before.
func (t Trigger) HasMemory() bool {
	return t.Stop || t.AfterEdit != "" || t.UnlessRan != "" || t.UnlessEdited != ""
}

// fitsGlob reads a glob as .gitignore does: with no slash it fits at any depth, and a folder stands for all in it.
func fitsGlob(glob, file string) bool {
	glob = strings.TrimSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(path.Clean(glob), "/")
	return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
}

func anyFits(glob string, files []string) bool {
	return glob != "" && slices.ContainsFunc(files, func(file string) bool { return fitsGlob(glob, file) })
}
