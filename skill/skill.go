// Package skill holds the skills that mull installs in Claude Code.
package skill

import (
	_ "embed"
	"strings"
)

//go:embed reflection/SKILL.md
var reflection string

// Skill is one skill, ready to install.
type Skill struct {
	Name string
	Text string
	// Verbs are the mull commands that it runs, each of which needs a permission rule.
	Verbs []string
}

// All returns the skills for a mull that a shell runs as command, with its inbox folder
// both as a path and as a shell word.
func All(command, inbox, inboxWord string) []Skill {
	fill := strings.NewReplacer("{{mull}}", command, "{{inbox}}", inbox, "{{inbox word}}", inboxWord).Replace
	return []Skill{{"reflection", fill(reflection), []string{"seed list", "seed write", "seed wake"}}}
}
