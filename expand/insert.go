package expand

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"mull/internal/host"
	"mull/internal/host/claude"
	"mull/internal/project"
	"mull/internal/text"
	"mull/seeds"
)

// Box is the prompt box that a text is for.
type Box struct {
	Draft string
	// Root is the project's root, and Dir the folder that the box's agent runs in, if known.
	Root, Dir string
	// Unbounded is for a text that is printed, and need not fit Claude Code's box.
	Unbounded bool
}

// whereNote matters when the agent that reads the paths was started in a subfolder.
func (b Box) whereNote() string {
	if b.Dir == "" || project.RealPath(b.Dir) == b.Root {
		return ""
	}
	return "Paths are relative to " + b.Root
}

func (b Box) fits(insertion string) bool {
	return b.Unbounded || text.UTF16Len(b.Draft)+len("\n\n")+text.UTF16Len(insertion) <= claude.MaxPromptLength
}

// Note returns a text from elsewhere in mull, made fit for the box. heading starts with one of claude's leads.
func (b Box) Note(heading, body string) string {
	return forPrompt(b.Root, oneLine(heading), body, b.whereNote())
}

// Insertion returns what goes below the draft: the plan or, if the whole would be
// too long for the box, its summary and path. A rewrite goes in the draft's place.
func (p *Plan) Insertion(box Box) string {
	if p.Original != "" {
		return p.rewriteInsertion(box)
	}
	heading := host.PlanLead + oneLine(p.Title)
	if whole := forPrompt(box.Root, heading, p.Text, box.whereNote(), p.unverified()); box.fits(whole) || p.Path == "" {
		return whole
	}
	return forPrompt(box.Root, heading, "Conclusion: "+text.Clip(p.summary(), 600),
		"The plan is too long for this box. Read it in full, then carry it out: "+p.Path, box.whereNote(), p.unverified())
}

// AsItIs returns what can be inserted for a seed with no model: its saved plan if it
// offers one, which is then returned too, and otherwise the seed itself.
func AsItIs(store *seeds.Store, seed seeds.Seed, box Box) (string, *Plan, error) {
	if seed.OffersPlan() {
		plan, err := SavedPlan(store, seed, box.Root)
		if err == nil {
			return plan.Insertion(box), plan, nil
		} else if !errors.Is(err, seeds.ErrNoPlan) {
			return "", nil, err
		}
	}
	return seedInsertion(seed, box), nil, nil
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
func seedInsertion(seed seeds.Seed, box Box) string {
	if seed.Parked {
		return seed.Rationale
	}
	var details []string
	for _, anchor := range seed.Anchors {
		if excerpt := anchor.Excerpt(box.Root, 1); excerpt.Missing == "" {
			details = append(details, "Code: "+excerpt.Location)
		} else if anchor.Path != "" {
			details = append(details, fmt.Sprintf("Code: %s (%s)", excerpt.Location, excerpt.Missing))
		}
	}
	if seed.OptionsHint != "" {
		details = append(details, "Options: "+seed.OptionsHint)
	}
	if count := len(seed.Expansions); count > 0 && !seed.PlanDismissed {
		details = append(details, "Earlier conclusion: "+seed.Expansions[count-1].Conclusion)
	}
	heading := host.SeedLead + oneLine(seed.Title)
	if whole := forPrompt(box.Root, heading, seed.Rationale, strings.Join(details, "\n"), box.whereNote()); box.fits(whole) {
		return whole
	}
	return forPrompt(box.Root, heading, "The note is too long for this box. Read it in full: "+seed.Path)
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// forPrompt joins paragraphs as plain text. An @ before the name of a file would make
// Claude Code attach that file, so such a word is put in backticks.
func forPrompt(root string, paragraphs ...string) string {
	return quoteMentions(root, "", joinParagraphs(paragraphs...))
}

func joinParagraphs(paragraphs ...string) string {
	var kept []string
	for _, paragraph := range paragraphs {
		if paragraph = strings.TrimSpace(text.Printable(paragraph)); paragraph != "" {
			kept = append(kept, paragraph)
		}
	}
	return strings.Join(kept, "\n\n")
}

// quoteMentions spares those that the user wrote in own.
func quoteMentions(root, own, s string) string {
	mentions := regexp.MustCompile(`(^|[\s。、？！])@("[^"\n]+"|\S+)`)
	return mentions.ReplaceAllStringFunc(s, func(match string) string {
		before, name, _ := strings.Cut(match, "@")
		path, _, _ := strings.Cut(strings.TrimRight(strings.TrimPrefix(name, `"`), `".,;:!?)]'`), "#")
		if _, err := os.Lstat(project.Resolve(root, path)); path == "" || strings.Contains(own, "@"+path) || err != nil && path[0] != '~' && !project.IsSecret(path) {
			return match
		}
		return before + "`@" + name + "`"
	})
}
