package codex

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
	"mull/internal/host"
)

// skillFiles leaves out the subagent, which is in Claude Code's format.
func (h Host) skillFiles(mull host.Installation) (files []host.OwnFile) {
	for _, skill := range mull.Skills {
		if strings.HasPrefix(skill.File, "skills/") {
			name := strings.Replace(skill.Name, "/", "$", 1)
			path := filepath.Join(h.Dir, skill.File)
			files = append(files, host.OwnFile{Name: name, Path: path, Text: adapt(skill, mull.Command)})
		}
	}
	return files
}

// Codex lets a command out of its sandbox only if that is plain words: no backslash, pipe or redirection.
const howToQuote = `Run it with nothing added, keep the single quotes, and write an apostrophe inside them as '"'"'.`

// The steps by which the skills save something. Codex's sandbox keeps the agent out of mull's inbox,
// so these give the text as arguments.
const (
	writeSeedStep = `**Write each survivor**, one at a time, with this command. ` + howToQuote + `
   The last three arguments are an anchor, which is optional: START and END are short texts copied from the file.
   Leave out secrets.

   ~~~
   {{mull}} seed write --kind <engineering, product or process> -- '<area>: <the observation, in one line>' '<What
   happened, for a reader who was not here; quote the user if they said it best.>

   Artifact: <the concrete thing that this should become>' '<path from the root>' '<START>' '<END>'
   ~~~

5.`
	keepRuleStep = `Run this command, and go on with your task. ` + howToQuote + `

~~~
{{mull}} lesson add --said '<their whole sentence, copied exactly>' '<The rule, in a line that makes sense alone>'
~~~

Their sentence`
	submitLessonStep = `**Submit it** with this command. ` + howToQuote + `
   mull works out what the task cost, cites this session, merges a repeat, and keeps the lesson private.

   ~~~
   {{mull}} lesson add --section <SECTION> --reuse <CHECKS> --cost <COSTS> --path '<FILE>' '<The rule, in a line>' '<WHY>'
   ~~~

   SECTION is decisions, gotchas, open-work, pitfalls, or another from .mull/format.yaml. CHECKS are those that are
   true, with commas between. COSTS are any of time, files, calls, research and clarification, and count only if this
   session cannot be read. Give --path once for each file that it concerns, if any. WHY is one or two sentences: what
   to do, and why. For a pitfall, it is three lines instead, starting "Mistake:", "Consequence:" and "Rule:".

4.`
)

// adapt rewords a skill for Codex.
func adapt(skill host.Skill, command string) string {
	rewordings := []struct{ pattern, replacement string }{
		{`(?s)\*\*Write each survivor\*\*.*?\n5\.`, writeSeedStep},
		{`(?s)\*\*Submit it\.\*\*.*?\n4\.`, submitLessonStep},
		{`(?s)With the Write tool.*?\nTheir sentence`, keepRuleStep},
	}
	for _, rewording := range rewordings {
		step := strings.ReplaceAll(rewording.replacement, "{{mull}}", command)
		skill.Text = regexp.MustCompile(rewording.pattern).ReplaceAllLiteralString(skill.Text, step)
	}
	return skill.PlainText()
}

func (h Host) rulesPath() string { return filepath.Join(h.Dir, "rules", "mull.rules") }

// rulesFile lets the commands by which the skills save something run outside the sandbox.
func (h Host) rulesFile(mull host.Installation) host.OwnFile {
	rules := "# Written by mull setup, so that the agent can save seeds and lessons from its sandbox.\n"
	for _, verb := range host.WritingVerbs {
		words := strings.Join(strings.Fields(verb), `", "`)
		rules += fmt.Sprintf("prefix_rule(pattern=[%q, \"%s\"], decision=\"allow\")\n", mull.Program, words)
	}
	name := "the rules that let " + strings.Join(host.WritingVerbs, ", ") + " run outside the sandbox"
	return host.OwnFile{Name: name, Path: h.rulesPath(), Text: rules, Part: host.SandboxPart}
}

// checkQuoting warns of a path that the shell needs in quotes, since Codex matches no rule against such a program.
func checkQuoting(mull host.Installation) []host.Check {
	if mull.Command == mull.Program {
		return nil
	}
	return []host.Check{{
		Name:   host.SandboxPart,
		State:  host.Warning,
		Detail: "Codex cannot let " + mull.Command + " out of its sandbox, so its skills cannot save seeds or lessons",
		Fix:    "install mull in a folder whose path needs no quotes, with install.sh --prefix DIR",
	}}
}

func (in *installer) removeRules() error {
	file, err := userfile.Read(in.host.rulesPath())
	if file.Exists {
		in.plan.Describe(host.SandboxPart, file.Path, "take out mull's exceptions to the sandbox")
		in.plan.Rewrite(file, file.Removed())
	}
	return err
}

// LeavesSandbox reports whether mull's rules are there.
func (h Host) LeavesSandbox() bool { return safefile.Exists(h.rulesPath()) }
