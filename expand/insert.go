package expand

import (
	"errors"
	"fmt"
	"strings"

	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/text"
	"mull/seeds"
)

const (
	maxSummaryLength = 600
	maxFaultLength   = 200
)

// Box is the prompt box that a text is for.
type Box struct {
	Draft string
	// Root is the project's root, and Dir the folder that the box's agent runs in, if known.
	Root, Dir string
	// Unbounded is for a text that is printed, and need not fit the host's box.
	Unbounded bool
}

// whereNote says where paths start, if the agent that reads them was started in another folder.
func (b Box) whereNote() string {
	if b.Dir == "" || project.RealPath(b.Dir) == b.Root {
		return ""
	}
	return "Paths are relative to " + b.Root
}

// fits leaves room for the line that may go above the insertion.
func (b Box) fits(insertion string) bool {
	return b.Unbounded || text.UTF16Len(b.Draft+"\n\n"+host.ShellStop+insertion) <= hostWithoutFiles().MaxPromptLength()
}

// compose joins paragraphs as plain text, which makes the host attach no file.
func (b Box) compose(paragraphs ...string) string {
	return hostWithoutFiles().QuoteMentions(joinParagraphs(paragraphs...), b.Root, "")
}

// Note returns a text from elsewhere in mull, made fit for the box. heading starts with one of package host's leads.
func (b Box) Note(heading, body string) string {
	return text.Inert(b.compose(oneLine(heading), body, b.whereNote()))
}

// Insertion returns what goes below the draft: the plan or, if the whole would be
// too long for the box, its summary and path. A rewrite goes in the draft's place.
func (p *Plan) Insertion(box Box) string {
	if p.Original != "" {
		return p.rewriteInsertion(box)
	}
	heading := host.PlanLead + text.Inert(text.Line(p.Title))
	if question := p.Question(); question != "" {
		heading += "\n\nBefore you change anything, have the user decide, unless they have done so above: " + question
	}
	whole := box.compose(heading, p.Text, box.whereNote(), p.unverified())
	if box.fits(whole) || p.Path == "" {
		return whole
	}
	conclusion := "Conclusion: " + text.Clip(p.summary(), maxSummaryLength)
	pointer := "The plan is too long for this box. Read it in full, then carry it out: " + p.Path
	return box.compose(heading, conclusion, pointer, box.whereNote(), p.unverified())
}

// AsItIs returns what can be inserted for a seed with no model: its saved plan if it
// offers one, which is then returned too, and otherwise the seed itself.
func AsItIs(store *seeds.Store, seed seeds.Seed, box Box) (string, *Plan, error) {
	if !seed.OffersPlan() {
		return seedInsertion(seed, box), nil, nil
	}
	plan, err := SavedPlan(store, seed, box.Root)
	if errors.Is(err, seeds.ErrNoPlan) {
		return seedInsertion(seed, box), nil, nil
	}
	if err != nil {
		return "", nil, err
	}
	return plan.Insertion(box), plan, nil
}

// unverified warns the main agent of the references that are still wrong.
func (p *Plan) unverified() string {
	var faults []string
	for _, fault := range p.Faults {
		if fault.InReference && len(faults) < maxFaultsSent {
			faults = append(faults, "- "+text.Clip(fault.Text, maxFaultLength))
		}
	}
	if len(faults) == 0 {
		return ""
	}
	return "Unverified (mull's check failed on these, so look before relying on them):\n" + strings.Join(faults, "\n")
}

// seedInsertion returns a seed as it is, to go below the draft.
// A parked draft is the user's own text, and goes back unchanged.
func seedInsertion(seed seeds.Seed, box Box) string {
	if seed.Parked {
		return seed.Rationale
	}
	heading := host.SeedLead + oneLine(seed.Title)
	whole := box.Note(heading, joinParagraphs(seed.Rationale, seedDetails(seed, box.Root)))
	if box.fits(whole) {
		return whole
	}
	return text.Inert(box.compose(heading, "The note is too long for this box. Read it in full: "+seed.Path))
}

func seedDetails(seed seeds.Seed, root string) string {
	var lines []string
	for _, anchor := range seed.Anchors {
		excerpt := anchor.Excerpt(root, 1)
		switch {
		case excerpt.Missing == "":
			lines = append(lines, "Code: "+excerpt.Location)
		case anchor.Path != "":
			lines = append(lines, fmt.Sprintf("Code: %s (%s)", excerpt.Location, excerpt.Missing))
		}
	}
	if seed.OptionsHint != "" {
		lines = append(lines, "Options: "+seed.OptionsHint)
	}
	if len(seed.Expansions) > 0 && !seed.PlanDismissed {
		latest := seed.Expansions[len(seed.Expansions)-1]
		lines = append(lines, "Earlier conclusion: "+latest.Conclusion)
	}
	return strings.Join(lines, "\n")
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// joinParagraphs drops the empty ones, and all control codes.
func joinParagraphs(paragraphs ...string) string {
	var kept []string
	for _, paragraph := range paragraphs {
		paragraph = strings.TrimSpace(text.Printable(paragraph))
		if paragraph != "" {
			kept = append(kept, paragraph)
		}
	}
	return strings.Join(kept, "\n\n")
}
