package tui

import (
	"strings"

	"mull/internal/text"
	"mull/internal/text/words"
)

const (
	// maxUnfolded is how many bytes a text area may hold before pastes are folded. It wraps them all at every key.
	maxUnfolded = 3000
	// A paste up to shortPaste bytes is as good as typed.
	shortPaste = 200
	// firstFold is the private-use character that stands for the first paste.
	firstFold = '\U0010F000'
)

// foldedPastes keeps long pastes out of a text area. One character stands for each,
// so that editing can move or delete a paste, but never break it.
type foldedPastes []string

// fold returns what to insert for a paste, into a text of the given length.
func (p *foldedPastes) fold(pasted string, length int) string {
	isCheap := len(pasted) <= shortPaste || length+len(pasted) <= maxUnfolded
	looksFolded := strings.ContainsFunc(pasted, func(r rune) bool { return r >= firstFold })
	if isCheap && !looksFolded {
		return pasted
	}
	*p = append(*p, pasted)
	return string(firstFold + rune(len(*p)-1))
}

func (p *foldedPastes) at(r rune) (paste string, ok bool) {
	index := int(r - firstFold)
	if index < 0 || index >= len(*p) {
		return "", false
	}
	return (*p)[index], true
}

func (p *foldedPastes) unfold(value string) string {
	var whole strings.Builder
	for _, r := range value {
		if paste, ok := p.at(r); ok {
			whole.WriteString(paste)
		} else {
			whole.WriteRune(r)
		}
	}
	return whole.String()
}

// marked makes the pastes in a view visible.
func (p *foldedPastes) marked(view, mark string) string {
	return strings.Map(func(r rune) rune {
		if _, ok := p.at(r); ok {
			return words.FirstRune(mark)
		}
		return r
	}, view)
}

// legend explains the marks in a text, if it has any.
func (p *foldedPastes) legend(value, mark string) string {
	var sizes []string
	for _, r := range value {
		if paste, ok := p.at(r); ok {
			sizes = append(sizes, text.Bytes(int64(len(paste))))
		}
	}
	if len(sizes) == 0 {
		return ""
	}
	return mark + " is a long paste (" + text.Some(sizes, 3) + "), and is saved whole"
}
