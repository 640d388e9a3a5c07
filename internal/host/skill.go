package host

import "strings"

// PlainText returns the skill's text for a host that fills in no variables and has no subagents.
func (s Skill) PlainText() string {
	const sessionVariable = "${CLAUDE_SESSION_ID}"
	plain := strings.NewReplacer(
		"$ARGUMENTS", "see what the user wrote along with this skill.",
		sessionVariable, "NAME",
		"With the Write tool, create", "Create",
		" with the Write tool", "",
		" For why something is the way it is, use the mull-historian subagent.", "",
	).Replace(s.Text)
	if strings.Contains(s.Text, sessionVariable) {
		plain += "\nFor NAME in a file's name, make up a few words joined by hyphens, so that no other session picks the same.\n"
	}
	return plain
}
