// Package match ranks titled items against what a person has typed.
package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sahilm/fuzzy"
)

// Item is something to search. Both texts must have been through Fold.
type Item struct{ Title, Body string }

// Hit is an item that matched.
type Hit struct {
	Index  int
	InBody bool
}

// Fold prepares text for matching.
func Fold(s string) string { return strings.ToLower(s) }

// Index searches a fixed list of items, and is quickest when each query extends the last.
type Index struct {
	items      []Item
	lastPhrase string
	// lastFound are the items that matched lastPhrase, in order. No other can match a longer one.
	lastFound []int
}

// NewIndex returns an index of items.
func NewIndex(items []Item) *Index { return &Index{items: items} }

// Find returns the items that match every word of query. First come titles that start
// with it, then titles that hold its words as typed, then fuzzy matches of the title by
// score, then items that need their body. Equals keep their given order.
//
// Almost any text has the letters of a few short words somewhere. So with several words, fuzzy titles
// and bodies that hold the words apart are listed only when nothing matches more closely.
func (x *Index) Find(query string) []Hit {
	words := strings.Fields(Fold(query))
	phrase := strings.Join(words, " ")
	var leading, exact, inBody []Hit
	var found, spelled, scattered []int
	for _, i := range x.candidates(phrase) {
		item := x.items[i]
		switch {
		case strings.HasPrefix(item.Title, phrase):
			leading = append(leading, Hit{Index: i})
		case containsAll(words, item.Title, ""):
			exact = append(exact, Hit{Index: i})
		case len(words) == 1 && spellsAll(words, item.Title):
			spelled = append(spelled, i)
		case strings.Contains(item.Body, phrase):
			inBody = append(inBody, Hit{Index: i, InBody: true})
		case spellsAll(words, item.Title):
			spelled = append(spelled, i)
		case containsAll(words, item.Title, item.Body):
			scattered = append(scattered, i)
		default:
			continue
		}
		found = append(found, i)
	}
	x.lastPhrase = phrase
	x.lastFound = found
	if len(words) <= 1 {
		return slices.Concat(leading, exact, x.byScore(words, spelled), inBody)
	}
	if closest := slices.Concat(leading, exact, inBody); len(closest) > 0 {
		return closest
	}
	return x.loosely(words, spelled, scattered)
}

// loosely ranks the loose matches of several words. One or two letters say too little to be
// matched loosely, so they must stand as a word, unless they come last and may be half typed.
func (x *Index) loosely(words []string, spelled, scattered []int) []Hit {
	for _, word := range words[:len(words)-1] {
		if len(word) > 2 { // Counting bytes spares the scripts that have no spaces.
			continue
		}
		spelled = slices.DeleteFunc(spelled, func(i int) bool { return !hasWord(x.items[i].Title, word) })
		scattered = slices.DeleteFunc(scattered, func(i int) bool {
			return !hasWord(x.items[i].Title, word) && !hasWord(x.items[i].Body, word)
		})
	}
	hits := x.byScore(words, spelled)
	for _, i := range scattered {
		hits = append(hits, Hit{Index: i, InBody: true})
	}
	return hits
}

// hasWord reports whether word stands by itself in text. The end of a file's name does not.
func hasWord(text, word string) bool {
	for {
		before, after, found := strings.Cut(text, word)
		if !found {
			return false
		}
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if previous != '.' && !unicode.IsLetter(previous) && !unicode.IsLetter(next) {
			return true
		}
		text = strings.TrimLeftFunc(after, unicode.IsLetter)
	}
}

func (x *Index) candidates(phrase string) []int {
	if x.lastPhrase != "" && strings.HasPrefix(phrase, x.lastPhrase) {
		return x.lastFound
	}
	all := make([]int, len(x.items))
	for i := range all {
		all[i] = i
	}
	return all
}

func (x *Index) byScore(words []string, indexes []int) []Hit {
	// Scoring is the slow part of a key press, and the order of so many matches would tell nobody anything.
	const mostScored = 2000
	scored := indexes[:min(len(indexes), mostScored)]
	scores := make([]int, len(x.items))
	for _, word := range words {
		for _, found := range fuzzy.FindFromNoSort(word, titles{items: x.items, indexes: scored}) {
			scores[scored[found.Index]] += found.Score
		}
	}
	hits := make([]Hit, len(indexes))
	for i, index := range indexes {
		hits[i].Index = index
	}
	slices.SortStableFunc(hits[:len(scored)], func(a, b Hit) int { return scores[b.Index] - scores[a.Index] })
	return hits
}

// spellsAll reports whether title has each word's letters in order. It is far
// cheaper than scoring, which is then spent only on titles that match.
func spellsAll(words []string, title string) bool {
	for _, word := range words {
		rest := title
		for _, letter := range word {
			at := strings.IndexRune(rest, letter)
			if at < 0 {
				return false
			}
			_, size := utf8.DecodeRuneInString(rest[at:])
			rest = rest[at+size:]
		}
	}
	return true
}

func containsAll(words []string, title, body string) bool {
	for _, word := range words {
		if !strings.Contains(title, word) && !strings.Contains(body, word) {
			return false
		}
	}
	return true
}

// titles offers some of the items to the fuzzy matcher.
type titles struct {
	items   []Item
	indexes []int
}

func (t titles) Len() int            { return len(t.indexes) }
func (t titles) String(i int) string { return t.items[t.indexes[i]].Title }

// Positions returns which runes of title match query, counted from 0. Fuzzy
// matches are left out if only whole words are wanted.
func Positions(query, title string, wholeWords bool) map[int]bool {
	// Folding keeps the number of runes, though not of bytes.
	folded := Fold(title)
	positions := map[int]bool{}
	for word := range strings.FieldsSeq(Fold(query)) {
		if at := strings.Index(folded, word); at >= 0 {
			first := utf8.RuneCountInString(folded[:at])
			for i := range utf8.RuneCountInString(word) {
				positions[first+i] = true
			}
			continue
		}
		if wholeWords {
			continue
		}
		for _, found := range fuzzy.Find(word, []string{folded}) {
			for _, at := range found.MatchedIndexes {
				positions[utf8.RuneCountInString(folded[:at])] = true
			}
		}
	}
	return positions
}
