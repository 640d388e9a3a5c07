package tune

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mull/internal/files/managed"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// place works out the edit's splices, or says why it is skipped.
func (e *Edit) place(d *Document) error {
	e.Type = strings.ToLower(strings.TrimSpace(e.Type))
	fresh := unixLines(e.NewText)
	if err := e.check(d, fresh); err != nil {
		return err
	}
	if e.Type == add && strings.TrimSpace(d.text) == "" {
		// An empty file has nothing to anchor to.
		e.splices = []splice{d.insertion(managed.Span{End: len(d.text)}, fresh)}
		return nil
	}
	e.splices = nil
	for i, anchor := range e.anchors() {
		at, err := d.find(unixLines(anchor))
		if err != nil {
			return err
		}
		var next splice
		switch {
		case e.Type == add:
			next = d.insertion(at, fresh)
		case e.Type == remove, i > 0:
			// A merge replaces its first text, and removes the others.
			next = d.removal(at)
		default:
			next = d.replacement(at, fresh)
		}
		if overlapsAny(e.splices, next.Span) {
			return errors.New("the texts to merge overlap")
		}
		if slices.ContainsFunc(d.protected, next.overlaps) {
			return errors.New("it would change a managed block")
		}
		e.splices = append(e.splices, next)
	}
	if !d.keepsBlocks([]Edit{*e}) {
		return errors.New("it would break a managed block")
	}
	return nil
}

// check finds the faults that do not depend on where the edit goes. fresh is its new text, with LF line ends.
func (e Edit) check(d *Document, fresh string) error {
	switch {
	case !slices.Contains([]string{strengthen, add, remove, merge}, e.Type):
		return fmt.Errorf("%q is no type of edit", e.Type)
	case holdsMask(fresh), slices.ContainsFunc(e.anchors(), holdsMask):
		return errors.New("it holds a redaction mask")
	case e.Type == remove:
		return nil
	case strings.TrimSpace(fresh) == "":
		return errors.New("it has no new text")
	case e.Type == merge && len(e.MergeSources) < 2:
		return errors.New("a merge needs two texts")
	case managed.HasMarker(fresh):
		return errors.New("its new text holds a managed block's marker")
	case text.Printable(fresh) != fresh:
		// The review would not show them.
		return errors.New("its new text holds control characters")
	case e.isAlreadyIn(d, fresh):
		return errors.New("the file already says that")
	case e.Type == strengthen && repeatsItsStart(unixLines(e.OldText), fresh):
		return errors.New("its new text repeats the old one twice")
	}
	return nil
}

func holdsMask(s string) bool { return strings.Contains(strings.ToLower(s), redact.Mask) }

func (e Edit) isAlreadyIn(d *Document, fresh string) bool {
	switch e.Type {
	case add:
		return d.hasLines(fresh)
	case strengthen:
		old := unixLines(e.OldText)
		madeBefore := strings.Contains(fresh, old) && strings.Contains(d.text, fresh)
		return fresh == old || madeBefore
	default:
		return false
	}
}

// repeatsItsStart reports whether a new text has the start of a long old one more often than that has itself.
func repeatsItsStart(old, fresh string) bool {
	const startLength = 50
	if len(old) <= startLength {
		return false
	}
	start := old[:startLength]
	return strings.Count(fresh, start) > strings.Count(old, start)
}

// ruleStart is a line break before a new item, heading or paragraph.
var ruleStart = text.Pattern(`\n(?:\s*\n|(?:[-*+]|\d+[.)]|#+)[ \t])`)

func countRules(s string) int {
	return 1 + len(ruleStart().FindAllString(strings.TrimSpace(unixLines(s)), -1))
}

// addsRule reports whether the edit leaves more rules than it found, whatever its type.
func (e Edit) addsRule() bool {
	switch e.Type {
	case add:
		return true
	case remove:
		return false
	}
	replaced := 0
	for _, anchor := range e.anchors() {
		replaced += countRules(anchor)
	}
	return countRules(e.NewText) > replaced
}

// clashes reports whether two edits change the same text, or add the same.
func (e Edit) clashes(other Edit) bool {
	if e.Type == add && e.repeats(other) {
		return true
	}
	return slices.ContainsFunc(e.splices, func(s splice) bool { return overlapsAny(other.splices, s.Span) })
}

// repeats reports whether two edits do the same thing. Where a rule is added makes no difference.
func (e Edit) repeats(other Edit) bool {
	if e.Type != other.Type || gist(e.NewText) != gist(other.NewText) {
		return false
	}
	return e.Type == add || slices.Equal(e.anchors(), other.anchors())
}
