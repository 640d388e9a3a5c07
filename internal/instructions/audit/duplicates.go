package audit

import (
	"slices"
	"strings"
	"unicode"

	"mull/internal/host"
	"mull/internal/instructions/tune"
	"mull/internal/text/words"
)

// duplicates reports a rule that a session is given twice in the same words, whatever their markup.
// Two files that are each loaded on demand may never meet, so one of the copies must be there from the start.
func (a Auditor) duplicates(passages []passage) (findings []Finding) {
	briefed := map[string]bool{}
	for _, title := range a.Briefed {
		briefed[gist(title)] = true
	}
	atStart := slices.DeleteFunc(slices.Clone(passages), func(p passage) bool { return p.file.Loaded != host.AtStart })
	first := map[string]passage{}
	for _, p := range slices.Backward(atStart) {
		first[p.gist()] = p
	}
	for _, p := range passages {
		key := p.gist()
		original, isKnown := first[key]
		isOriginal := original.file == p.file && original.first == p.first
		switch {
		case key == "" || p.file.Kind == host.MemoryEntry:
		case isKnown && !isOriginal:
			findings = append(findings, a.copyOf(original, p))
		case briefed[key] && p.file.Loaded == host.AtStart:
			findings = append(findings, Finding{Type: Duplicate, Place: a.placeIn(p, 0), Detail: "a lesson in mull's briefing says this too"})
		}
	}
	return findings
}

func (a Auditor) copyOf(original, p passage) Finding {
	other := a.placeIn(original, 0)
	finding := Finding{Type: Duplicate, Place: a.placeIn(p, 0), Other: &other, Detail: other.Where() + " says this already"}
	// The team does not have the user's own files, so a shared copy of a line in those must stay.
	if p.file.Level != host.ProjectLevel || original.file.Level == host.ProjectLevel {
		finding.Mend = &Mend{p.file.Path, tune.Edit{Type: "remove", OldText: p.text()}}
	}
	return finding
}

// gist is "" for what is no rule. A line that ends in a colon only leads in to one.
func (p passage) gist() string {
	if !p.isProse() || strings.HasSuffix(strings.TrimRight(p.text(), " *_"), ":") {
		return ""
	}
	return gist(startsItem().ReplaceAllString(p.text(), ""))
}

// gist returns a rule's words in their order, or "" if they are too few to be a rule by themselves.
func gist(rule string) string {
	const fewestWords = 5
	all := plainWords(rule)
	if len(all) < fewestWords {
		return ""
	}
	isFiller := func(word string) bool { return slices.Contains([]string{"a", "an", "the", "always", "please"}, word) }
	return strings.Join(slices.DeleteFunc(all, isFiller), " ")
}

func plainWords(s string) []string {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFunc(strings.ToLower(words.Spaced(s)), isBreak)
}
