package expand

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mull/internal/host"
	"mull/internal/plan/plancheck"
	"mull/internal/text"
)

const maxDraftLength = 100_000

var imagePlaceholder = text.Pattern(`\[Image #\d+\]`)

func (r Request) original() string {
	if r.Enhance {
		return r.Draft
	}
	return ""
}

func (r Request) checkDraft() error {
	switch {
	case r.Enhance && strings.TrimSpace(r.Draft) == "":
		return errors.New("there is no draft to enhance")
	case r.Enhance && text.UTF16Len(r.Draft) > maxDraftLength:
		return fmt.Errorf("the draft is longer than the limit of %d characters", maxDraftLength)
	}
	return nil
}

// lostImages returns the original's placeholders that the plan's text lacks. Without
// its placeholder, Claude Code drops a picture.
func (p *Plan) lostImages() []string {
	body := plancheck.WithoutConclusion(p.Text)
	var lost []string
	for _, image := range imagePlaceholder().FindAllString(p.Original, -1) {
		if !strings.Contains(body, image) && !slices.Contains(lost, image) {
			lost = append(lost, image)
		}
	}
	return lost
}

// Rewrite is the new draft: the conclusion is for the review only, and no image is left behind.
func (p *Plan) Rewrite() string {
	return joinParagraphs(plancheck.WithoutConclusion(p.Text), strings.Join(p.lostImages(), " "))
}

func (p *Plan) rewriteInsertion(box Box) string {
	box.Draft = ""
	lead, rewrite := host.RewriteLead, p.Rewrite()
	if strings.IndexAny(rewrite, "#-`>") == 0 { // Markdown that needs the start of a line
		lead += "\n"
	}
	whole := quoteMentions(box.Root, p.Original, joinParagraphs(lead+rewrite, box.whereNote(), p.unverified()))
	if box.fits(whole) || p.Path == "" {
		return whole
	}
	return joinParagraphs(host.RewriteLead+"It is too long for this box. Read it in full, then carry it out: "+p.Path,
		strings.Join(imagePlaceholder().FindAllString(p.Original, -1), " "))
}
