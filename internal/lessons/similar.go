package lessons

import (
	"math"
	"slices"
	"strings"

	"mull/internal/history/cue"
	"mull/internal/text"
)

// Wording is what a lesson is about, for comparing it with others.
type Wording struct {
	key, plain   string
	title, whole []string
	numbers      []string
	// affirmed are the title's terms before a "not", and denied is the first one after it.
	affirmed []string
	denied   string
}

var (
	negation = text.Pattern(`(?i)\b(?:not|no|never|don[’']?t|doesn[’']?t|avoid|without|instead of|rather than|stop|nicht|nie|kein\w*|nunca)\b|不要|禁止`)
	number   = text.Pattern(`\d+`)
)

// Terms are the content words of a lesson's or a prompt's text, those in code spans included.
func Terms(s string) []string {
	return slices.Sorted(slices.Values(cue.Terms(strings.NewReplacer("`", " ", `"`, " ", "\n", " ").Replace(s))))
}

// WordingOf reads a lesson's title and gist.
func WordingOf(l Lesson) Wording {
	w := Wording{key: l.Key, plain: strings.ToLower(strings.Trim(l.Title, ".! ")), title: Terms(l.Title), whole: Terms(l.Title + ". " + l.Gist())}
	w.numbers, w.affirmed = number().FindAllString(l.Title, -1), w.title
	if at := negation().FindStringIndex(l.Title); at != nil {
		w.affirmed = Terms(l.Title[:at[0]])
		for _, term := range cue.Terms(strings.ReplaceAll(l.Title[at[1]:], "`", " ")) {
			if w.denied == "" && !cue.IsGeneric(term) {
				w.denied = term
			}
		}
	}
	return w
}

// Duplicates reports whether two lessons say nearly the same. Opposite rules share their words, and do not.
func (w Wording) Duplicates(other Wording) bool {
	const likeTitles, likeTexts = 0.8, 0.75
	switch {
	case w.key != "" && other.key != "":
		return w.key == other.key
	case w.plain == other.plain:
		return true
	case !slices.Equal(w.numbers, other.numbers), slices.Contains(w.affirmed, other.denied), slices.Contains(other.affirmed, w.denied):
		return false
	}
	titles := cosine(w.title, other.title)
	return titles >= likeTitles || titles > 0 && cosine(w.whole, other.whole) >= likeTexts
}

// Covers reports whether the lesson has most of what a short text, such as a correction, is about.
func (w Wording) Covers(terms []string) bool {
	const most = 0.6
	terms = slices.DeleteFunc(slices.Clone(terms), cue.IsGeneric)
	common := shared(w.whole, terms)
	return common >= min(2, len(terms)) && common > 0 && (float64(common) >= most*float64(len(terms)) || len(w.title) >= 2 && shared(w.title, terms) >= max(2, len(w.title)-1))
}

// shared counts the terms of two sorted lists that are in both.
func shared(a, b []string) (count int) {
	for len(a) > 0 && len(b) > 0 {
		switch strings.Compare(a[0], b[0]) {
		case 0:
			count, a, b = count+1, a[1:], b[1:]
		case -1:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return count
}

// cosine takes one shared term for chance.
func cosine(a, b []string) float64 {
	if common := shared(a, b); common >= 2 {
		return float64(common) / math.Sqrt(float64(len(a)*len(b)))
	}
	return 0
}
