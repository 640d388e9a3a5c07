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

// original returns the draft that the request rewrites, or "" if it expands a seed.
func (r Request) original() string {
	if r.Enhance {
		return r.Draft
	}
	return ""
}

func (r Request) checkDraft() error {
	switch {
	case !r.Enhance:
		return nil
	case strings.TrimSpace(r.Draft) == "":
		return errors.New("there is no draft to enhance")
	case text.UTF16Len(r.Draft) > maxDraftLength:
		return fmt.Errorf("the draft is longer than the limit of %d characters", maxDraftLength)
	}
	return nil
}

// images returns the placeholders of the pictures in the original.
func (p *Plan) images() []string { return hostWithoutFiles().Images(p.Original) }

// lostImages returns the original's placeholders that the plan's text lacks. The host would drop those pictures.
func (p *Plan) lostImages() []string {
	body := plancheck.WithoutConclusion(p.Text)
	var lost []string
	for _, image := range p.images() {
		if !strings.Contains(body, image) && !slices.Contains(lost, image) {
			lost = append(lost, image)
		}
	}
	return lost
}

// Rewrite returns the new draft. It has every image of the original, and no conclusion, which is for the review only.
func (p *Plan) Rewrite() string {
	return joinParagraphs(plancheck.WithoutConclusion(p.Text), strings.Join(p.lostImages(), " "))
}

func (p *Plan) rewriteInsertion(box Box) string {
	// The rewrite takes the draft's place, and so has the whole box.
	box.Draft = ""
	rewrite := p.Rewrite()
	if needsOwnLine(rewrite) {
		rewrite = "\n" + rewrite
	}
	whole := joinParagraphs(host.RewriteLead+rewrite, box.whereNote(), p.unverified())
	whole = hostWithoutFiles().QuoteMentions(whole, box.Root, p.Original)
	if box.fits(whole) || p.Path == "" {
		return whole
	}
	pointer := host.RewriteLead + "It is too long for this box. Read it in full, then carry it out: " + p.Path
	return joinParagraphs(pointer, strings.Join(p.images(), " "))
}

// needsOwnLine reports whether markdown starts with a mark that works only at the start of a line.
func needsOwnLine(markdown string) bool { return strings.IndexAny(markdown, "#-`>") == 0 }
