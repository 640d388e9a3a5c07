package shell

import (
	"slices"

	"mull/internal/text"
)

var (
	missingProgram = text.Pattern(`^([\w.+-]+): command not found$`)
	missingModule  = text.Pattern(`No module named '?([\w.]+)`)
	unknownFlag    = text.Pattern(`(?i)(?:unknown|unrecognized|unexpected) (?:flag|option|arguments?):? ['"` + "`" + `]?(--[\w-]+)`)
)

// MissingTool returns the program or Python module that an error, given by its signature, says is not installed.
func MissingTool(signature string) (name string, isModule, ok bool) {
	if match := missingProgram().FindStringSubmatch(signature); match != nil {
		return match[1], false, true
	}
	if match := missingModule().FindStringSubmatch(signature); match != nil {
		return match[1], true, true
	}
	return "", false, false
}

// UnknownFlag returns the flag that a diagnostic refuses, and the program of the line that was given it.
func (c Command) UnknownFlag(diagnostic string) (program, flag string, ok bool) {
	match := unknownFlag().FindStringSubmatch(diagnostic)
	if match == nil {
		return "", "", false
	}
	flag = match[1]
	given := slices.DeleteFunc(slices.Clone(c.steps), func(s step) bool { return !hasFlag(s.words, set(flag)) })
	if len(given) != 1 {
		return "", "", false
	}
	return given[0].program(), flag, true
}
