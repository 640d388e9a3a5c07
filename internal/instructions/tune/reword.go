package tune

import (
	"cmp"
	"slices"
	"strings"

	"mull/internal/text"
)

// Wording is the text of an edit that the user can change: their last one if it was refused, else the new text.
// Of a removal it is the text that would go, and a changed one then takes its place.
func (e Edit) Wording() string {
	words := e.NewText
	if e.Type == remove {
		words = e.OldText
	}
	return cmp.Or(e.refused, strings.TrimRight(unixLines(words), "\n")+"\n")
}

// IsReworded reports whether the edit has the user's text.
func (e Edit) IsReworded() bool { return e.proposed != nil }

// Reword gives one of the edits the user's text. That needs no evidence, and must pass every other check.
func (p *Proposal) Reword(at int, written []byte) error {
	decoded, err := text.Decode(written)
	if err != nil {
		return err
	}
	before := p.Edits[at]
	edit := before
	edit.proposed = cmp.Or(before.proposed, &before)
	edit.refused = ""
	// An editor ends a file with a line break, which would cut in two the line that a passage is in.
	edit.NewText = strings.TrimRight(unixLines(string(decoded)), "\n")
	if edit.Type == remove {
		edit.Type = strengthen
	}
	if err := p.vetInPlaceOf(at, &edit); err != nil {
		p.Edits[at].refused = string(decoded)
		return err
	}
	p.Edits[at] = edit
	return nil
}

func (p *Proposal) vetInPlaceOf(at int, edit *Edit) error {
	others := Proposal{Document: p.Document, Edits: slices.Delete(slices.Clone(p.Edits), at, at+1)}
	if err := others.vet(edit, maskSecrets); err != nil {
		return err
	}
	_, err := p.Document.result(append(others.Edits, *edit))
	return err
}

// Restore puts back an edit as it was proposed, unless another has since been given its text.
func (p *Proposal) Restore(at int) error {
	edit := *cmp.Or(p.Edits[at].proposed, &p.Edits[at])
	edit.refused = ""
	if err := p.vetInPlaceOf(at, &edit); err != nil {
		return err
	}
	p.Edits[at] = edit
	return nil
}
