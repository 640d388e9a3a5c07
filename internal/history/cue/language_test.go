package cue

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

var languages = map[string]*language{"en": english, "es": spanish, "de": german, "zh": chinese, "ja": japanese}

// A slip in a language file would otherwise only make a cue silent.
func TestLanguageFilesAreWellFormed(t *testing.T) {
	plain := []string{"sets", "common", "stop", "generic", "everyday", "spelling", "filler"}
	wordLists := []string{"assent", "condition", "copula", "content", "delivery", "interrogative", "negation", "subject", "wish"}
	weighted := append([]string{"correction", "denial", "inquiry", "onward", "status", "addition", "rule", "acknowledgement"}, classes...)
	for name, l := range languages {
		for _, section := range strings.Split(l.file, "[")[1:] {
			header, _, _ := strings.Cut(section, "]")
			kind, weight, _ := strings.Cut(header, " ")
			if _, err := strconv.Atoi(weight); !slices.Contains(slices.Concat(plain, wordLists), header) && (err != nil || !slices.Contains(weighted, kind)) {
				t.Errorf("%s: bad section [%s]", name, header)
			}
		}
		for _, kind := range slices.Concat(plain[1:], weighted) {
			for first, phrases := range l.book(kind) {
				for _, p := range phrases {
					if first == "" || !wellFormed(p, l) {
						t.Errorf("%s: %s phrase %q can never match", name, kind, p.slots)
					}
				}
			}
		}
	}
}

func wellFormed(p *phrase, l *language) bool {
	for i, slot := range p.slots {
		last := i == len(p.slots)-1
		if slot == "_" && !last || slot == "..." && last {
			continue
		}
		for choice := range strings.SplitSeq(slot, "/") {
			if i > 0 {
				choice = strings.Trim(choice, "*")
			}
			respelled := p.means == "" && l.book("spelling")[choice] != nil
			if choice == "" || respelled && len(p.slots) > 1 || strings.ContainsAny(choice, "@^$?*_.") {
				return false
			}
		}
	}
	return true
}
