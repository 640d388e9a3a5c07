// Package skill holds the texts that mull gives to agents:
// its skills, its subagent, and the block for instruction files.
package skill

import (
	"embed"
	"strings"
)

//go:embed */SKILL.md *.md
var texts embed.FS

// Skill is one skill or subagent, ready to install.
type Skill struct {
	// Name is what messages call it. File is its place below the folder that an agent keeps them in.
	Name, File string
	Text       string
	// Verbs are the mull commands that it may run unasked, each of which needs a permission rule.
	Verbs []string
}

func read(name string) string {
	data, _ := texts.ReadFile(name) // Every name in this package is embedded.
	return string(data)
}

// All returns the skills for a mull that a shell runs as command, with its inbox folder
// both as a path and as a shell word.
func All(command, inbox, inboxWord string) []Skill {
	fill := strings.NewReplacer("{{mull}}", command, "{{inbox}}", inbox, "{{inbox word}}", inboxWord).Replace
	skill := func(name string, verbs ...string) Skill {
		return Skill{
			Name:  "the /" + name + " skill",
			File:  "skills/" + name + "/SKILL.md",
			Text:  fill(read(name + "/SKILL.md")),
			Verbs: verbs,
		}
	}
	return []Skill{
		skill("reflection", "seed list", "seed write", "seed wake"),
		skill("memory-capture", "lesson add"),
		skill("mull", "lesson list"),
		{
			Name:  "the history subagent",
			File:  "agents/mull-historian.md",
			Text:  fill(read("mull-historian.md")),
			Verbs: []string{"search", "lesson show", "history sessions"},
		},
	}
}

// Block is the text for AGENTS.md and its like.
func Block() string { return read("block.md") }
