// Package match ranks titled items against what a person has typed.
package match

import (
	"cmp"
	"slices"
	"strings"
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

// Find returns the items that match every word of query. First come titles that start
// with it, then titles that hold its words as typed, then fuzzy matches of the title by
// score, then items that need their body. Equals keep their given order.
func Find(query string, items []Item) []Hit {
	words := strings.Fields(Fold(query))
	phrase := strings.Join(words, " ")
	var leading, exact, inBody []Hit
	var rest []int
	for i, item := range items {
		switch {
		case strings.HasPrefix(item.Title, phrase):
			leading = append(leading, Hit{Index: i})
		case containsAll(words, item.Title, ""):
			exact = append(exact, Hit{Index: i})
		default:
			rest = append(rest, i)
		}
	}

	loose := slices.Clone(rest)
	scores := make([]int, len(items))
	for _, word := range words {
		var kept []int
		for _, found := range fuzzy.FindFromNoSort(word, titles{items, loose}) {
			kept = append(kept, loose[found.Index])
			scores[loose[found.Index]] += found.Score
		}
		loose = kept
	}
	for _, i := range rest {
		if _, isLoose := slices.BinarySearch(loose, i); !isLoose && containsAll(words, items[i].Title, items[i].Body) {
			inBody = append(inBody, Hit{i, true})
		}
	}
	slices.SortFunc(loose, func(a, b int) int { return cmp.Or(scores[b]-scores[a], a-b) })
	for _, i := range loose {
		exact = append(exact, Hit{Index: i})
	}
	return slices.Concat(leading, exact, inBody)
}

func containsAll(words []string, title, body string) bool {
	for _, word := range words {
		if !strings.Contains(title, word) && !strings.Contains(body, word) {
			return false
		}
	}
	return true
}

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
		} else if found := fuzzy.Find(word, []string{folded}); len(found) > 0 && !wholeWords {
			for _, at := range found[0].MatchedIndexes {
				positions[utf8.RuneCountInString(folded[:at])] = true
			}
		}
	}
	return positions
}
