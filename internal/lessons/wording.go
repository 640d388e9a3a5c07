package lessons

import (
	"slices"
	"strings"

	"mull/internal/history/cue"
	"mull/internal/text"
	"mull/internal/text/words"
)

// Wording is what a lesson is about, for comparing it with others.
type Wording struct {
	key        string
	plainTitle string
	// title has the terms of the title, and whole those of the title and the gist. Both are sorted.
	title, whole []string
	// numbers are those in the title.
	numbers []string
	// affirmed are the title's terms before a "not", and denied is the first one after it.
	affirmed []string
	denied   string
}

var (
	negation = text.Pattern(`(?i)\b(?:not|no|never|don[’']?t|doesn[’']?t|avoid|without|instead of|rather than|stop|nicht|nie|kein\w*|nunca)\b|不要|禁止`)
	number   = text.Pattern(`\d+`)
)

// Terms returns the content words of a lesson's or a prompt's text, sorted. Those in code spans are included.
func Terms(s string) []string {
	return slices.Sorted(slices.Values(cue.Terms(unquote.Replace(s))))
}

var unquote = strings.NewReplacer("`", " ", `"`, " ", "\n", " ")

// WordingOf reads a lesson's title and gist.
func WordingOf(l Lesson) Wording {
	title := Terms(l.Title)
	w := Wording{
		key:        l.Key,
		plainTitle: strings.ToLower(strings.Trim(l.Title, ".! ")),
		title:      title,
		whole:      Terms(l.Title + ". " + l.Gist()),
		numbers:    number().FindAllString(l.Title, -1),
		affirmed:   title,
	}
	if at := negation().FindStringIndex(l.Title); at != nil {
		w.affirmed = Terms(l.Title[:at[0]])
		w.denied = firstSpecificTerm(l.Title[at[1]:])
	}
	return w
}

func firstSpecificTerm(s string) string {
	for _, term := range cue.Terms(strings.ReplaceAll(s, "`", " ")) {
		if !cue.IsGeneric(term) {
			return term
		}
	}
	return ""
}

// Duplicates reports whether two lessons say nearly the same. Opposite rules do not, though they share their words.
func (w Wording) Duplicates(other Wording) bool {
	const likeTitles, likeTexts = 0.8, 0.75
	switch {
	case w.key != "" && other.key != "":
		return w.key == other.key
	case w.plainTitle == other.plainTitle:
		return true
	case !slices.Equal(w.numbers, other.numbers):
		return false
	case slices.Contains(w.affirmed, other.denied), slices.Contains(other.affirmed, w.denied):
		return false
	}
	titles := cosine(w.title, other.title)
	if titles >= likeTitles {
		return true
	}
	return titles > 0 && cosine(w.whole, other.whole) >= likeTexts
}

// Covers reports whether the lesson has most of what a short text, such as a correction, is about.
func (w Wording) Covers(terms []string) bool {
	const most = 0.6
	terms = slices.DeleteFunc(slices.Clone(terms), cue.IsGeneric)
	common := words.Shared(w.whole, terms)
	if common == 0 || common < min(2, len(terms)) {
		return false
	}
	hasMostOfText := float64(common) >= most*float64(len(terms))
	textHasTitle := words.Shared(w.title, terms) >= max(2, len(w.title)-1)
	return hasMostOfText || textHasTitle
}

// cosine measures how alike two sorted lists of terms are, from 0 to 1. One common term counts as chance.
func cosine(a, b []string) float64 {
	common := words.Shared(a, b)
	if common < 2 {
		return 0
	}
	return words.Likeness(common, len(a), len(b))
}
