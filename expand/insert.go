package expand

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"mull/internal/claude"
	"mull/internal/project"
	"mull/internal/text"
	"mull/seeds"
)

// Whatever mull inserts starts with one of these. Neither is a slash command, and
// the parenthesis is a syntax error to a shell, in case the box was in "!" mode.
const (
	planLead = "Plan (from a seed): "
	seedLead = "Note (from a seed): "
)

// Whole returns the plan as a prompt.
func (p *Plan) Whole(root string) string {
	return forPrompt(root, planLead+oneLine(p.Title), p.Text, p.unverified())
}

// Insertion returns what goes into the prompt below draft: the plan or, if the
// whole would be too long for the box, its summary and path.
func (p *Plan) Insertion(draft, root string) string {
	if whole := p.Whole(root); fits(draft, whole) || p.Path == "" {
		return whole
	}
	return forPrompt(root, planLead+oneLine(p.Title), "Conclusion: "+text.Clip(p.summary(), 600),
		"The plan is too long for this box. Read it in full, then carry it out: "+p.Path, p.unverified())
}

// AsItIs returns what can be inserted for a seed with no model: its saved plan if it
// has one, which is then returned too, and otherwise the seed itself.
func AsItIs(store *seeds.Store, seed seeds.Seed, draft, root string) (string, *Plan, error) {
	plan, err := SavedPlan(store, seed, root)
	if errors.Is(err, seeds.ErrNoPlan) {
		return seedInsertion(seed, draft, root), nil, nil
	} else if err != nil {
		return "", nil, err
	}
	return plan.Insertion(draft, root), plan, nil
}

// unverified warns the main agent of the references that are still wrong.
func (p *Plan) unverified() string {
	var faults []string
	for _, fault := range p.Faults {
		if fault.InReference && len(faults) < maxFaultsSent {
			faults = append(faults, "- "+text.Clip(fault.Text, 200))
		}
	}
	if len(faults) == 0 {
		return ""
	}
	return "Unverified (mull's check failed on these, so look before relying on them):\n" + strings.Join(faults, "\n")
}

// seedInsertion returns a seed as it is, for the prompt below draft. A parked draft
// is the user's own text, and goes back unchanged.
func seedInsertion(seed seeds.Seed, draft, root string) string {
	if seed.Parked {
		return seed.Rationale
	}
	var details []string
	for _, anchor := range seed.Anchors {
		if excerpt := anchor.Excerpt(root, 1); excerpt.Missing == "" {
			details = append(details, "Code: "+excerpt.Location)
		} else if anchor.Path != "" {
			details = append(details, fmt.Sprintf("Code: %s (%s)", excerpt.Location, excerpt.Missing))
		}
	}
	if seed.OptionsHint != "" {
		details = append(details, "Options: "+seed.OptionsHint)
	}
	if count := len(seed.Expansions); count > 0 {
		details = append(details, "Earlier conclusion: "+seed.Expansions[count-1].Conclusion)
	}
	heading := seedLead + oneLine(seed.Title)
	if whole := forPrompt(root, heading, seed.Rationale, strings.Join(details, "\n")); fits(draft, whole) {
		return whole
	}
	return forPrompt(root, heading, "The note is too long for this box. Read it in full: "+seed.Path)
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func fits(draft, insertion string) bool {
	return text.UTF16Len(draft)+len("\n\n")+text.UTF16Len(insertion) <= claude.MaxPromptLength
}

// forPrompt joins paragraphs as plain text. An @ before the name of a file would make
// Claude Code attach that file, so such a word is put in backticks.
func forPrompt(root string, paragraphs ...string) string {
	var kept []string
	for _, paragraph := range paragraphs {
		if paragraph = strings.TrimSpace(text.Printable(paragraph)); paragraph != "" {
			kept = append(kept, paragraph)
		}
	}
	mentions := regexp.MustCompile(`(^|[\s。、？！])@("[^"\n]+"|\S+)`)
	return mentions.ReplaceAllStringFunc(strings.Join(kept, "\n\n"), func(match string) string {
		before, name, _ := strings.Cut(match, "@")
		path, _, _ := strings.Cut(strings.TrimRight(strings.TrimPrefix(name, `"`), `".,;:!?)]'`), "#")
		if _, err := os.Lstat(project.Resolve(root, path)); path == "" || err != nil && path[0] != '~' && !project.IsSecret(path) {
			return match
		}
		return before + "`@" + name + "`"
	})
}
