package cue

import (
	"cmp"
	_ "embed" // for the language files
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mull/internal/text/words"
)

var (
	//go:embed languages/en.txt
	englishFile string
	//go:embed languages/es.txt
	spanishFile string
	//go:embed languages/de.txt
	germanFile string
	//go:embed languages/zh.txt
	chineseFile string
	//go:embed languages/ja.txt
	japaneseFile string
	//go:embed languages/others.txt
	othersFile string

	english  = &language{file: englishFile}
	spanish  = &language{file: spanishFile}
	german   = &language{file: germanFile}
	chinese  = &language{file: chineseFile}
	japanese = &language{file: japaneseFile}
	others   = &language{file: othersFile}
)

// A language is one file of cues; languages/en.txt explains the format. Each kind
// of section is parsed on first use, since a hook needs few of them and has little time.
type language struct {
	file  string
	books sync.Map // kind of section → phrasebook
}

func (l *language) book(kind string) phrasebook {
	book, ok := l.books.Load(kind)
	if !ok {
		book, _ = l.books.LoadOrStore(kind, l.parse(kind))
	}
	return book.(phrasebook)
}

func (l *language) parse(kind string) phrasebook {
	sets := map[string]string{}
	for _, body := range l.sections("sets") {
		for entry := range entries(body) {
			name, members, _ := strings.Cut(entry, " = ")
			sets[name] = members
		}
	}
	// The book and its phrases are each allocated once, at about the size that they will have.
	count := 0
	for _, body := range l.sections(kind) {
		count += strings.Count(body, ",") + strings.Count(body, "\n")
	}
	book := make(phrasebook, count)
	phrases := make([]phrase, 0, count)
	for weight, body := range l.sections(kind) {
		for entry := range entries(body) {
			phrases = append(phrases, parsePhrase(entry, weight, sets))
			book.add(&phrases[len(phrases)-1])
		}
	}
	return book
}

// sections yields the weight and body of each section of a kind.
func (l *language) sections(kind string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for section := range strings.SplitSeq(l.file, "[") {
			header, body, _ := strings.Cut(section, "]")
			name, number, _ := strings.Cut(header, " ")
			if name != kind {
				continue
			}
			weight, _ := strconv.Atoi(cmp.Or(number, "0"))
			if !yield(weight, body) {
				return
			}
		}
	}
}

// entries yields those of a section's body, folded.
func entries(body string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(body) {
			if line[0] == '#' {
				continue
			}
			for entry := range strings.SplitSeq(fold(line), ",") {
				entry = strings.TrimSpace(entry)
				if entry == "" {
					continue
				}
				if !yield(entry) {
					return
				}
			}
		}
	}
}

// languagesOf picks the languages whose cues apply. Among those that share the Latin
// script the most common words decide, so that a Spanish "no" is not read as an English one.
func languagesOf(tokens []token) []*language {
	switch {
	case slices.ContainsFunc(tokens, func(w token) bool { return words.IsKana(words.FirstRune(w.text)) }):
		return []*language{japanese, english}
	case slices.ContainsFunc(tokens, token.isCharacter):
		return []*language{chinese, english}
	}
	var found []*language
	most := 0
	for _, l := range []*language{english, spanish, german} {
		common := l.book("common")
		count := 0
		for _, w := range tokens {
			if common[w.text] != nil {
				count++
			}
		}
		if count > most {
			most = count
			found = nil
		}
		if count == most {
			found = append(found, l)
		}
	}
	return found
}
