package cue

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mull/internal/text"
)

// Sentences returns the whole sentences that a person wrote in a message, without pasted or quoted lines.
// In doubt it leaves two joined, since a part of a sentence can say the opposite of the whole.
func Sentences(message string) (sentences []string) {
	for _, paragraph := range paragraphsOf(ownWords(message).text) {
		sentences = append(sentences, cutAfterStops(paragraph)...)
	}
	return sentences
}

var listItem = text.Pattern(`^(?:[-*•]|\d+[.)]) `)

// paragraphsOf joins a line to the one before if it goes on with it, or is an item of a list that it introduces.
func paragraphsOf(prose string) (paragraphs []string) {
	isOpen, inList := false, false
	for line := range strings.Lines(prose) {
		line = strings.TrimSpace(line)
		if line == "" {
			isOpen = false
			continue
		}
		last := len(paragraphs) - 1
		first, _ := utf8.DecodeRuneInString(line)
		isIntroduced := last >= 0 && endsWithAny(paragraphs[last], ":：")
		inList = (isIntroduced || inList) && listItem().MatchString(line)
		if isIntroduced || inList || (isOpen && unicode.IsLower(first)) {
			paragraphs[last] += " " + line
		} else {
			paragraphs = append(paragraphs, listItem().ReplaceAllString(line, ""))
		}
		isOpen = true
	}
	return paragraphs
}

func endsWithAny(s, marks string) bool {
	last, _ := utf8.DecodeLastRuneInString(s)
	return strings.ContainsRune(marks, last)
}

// abbreviation ends in a full stop that ends no sentence: "e.g.", "etc." or the number of an item.
var abbreviation = text.Pattern(`(?i)(?:\b(?:\pL\.\pL|etc|vs|cf)|[:：].* \d+)\.$`)

// cutAfterStops cuts at the ends of sentences, but not inside a quotation or brackets.
func cutAfterStops(paragraph string) (sentences []string) {
	closers := map[rune]rune{'"': '"', '`': '`', '“': '”', '(': ')', '「': '」', '«': '»'}
	var awaited rune
	start := 0
	for at, r := range paragraph {
		_, size := utf8.DecodeRuneInString(paragraph[at:])
		end := at + size
		switch {
		case awaited != 0:
			if r == awaited {
				awaited = 0
			}
		case closers[r] != 0 && strings.ContainsRune(paragraph[end:], closers[r]):
			awaited = closers[r]
		case endsSentence(r, paragraph[start:end], paragraph[end:]):
			sentences = append(sentences, strings.TrimSpace(paragraph[start:end]))
			start = end
		}
	}
	if rest := strings.TrimSpace(paragraph[start:]); rest != "" {
		sentences = append(sentences, rest)
	}
	return sentences
}

func endsSentence(mark rune, sentence, after string) bool {
	if strings.ContainsRune("。！？।", mark) {
		return true
	}
	return strings.ContainsRune(".!?", mark) && strings.HasPrefix(after, " ") && !abbreviation().MatchString(sentence)
}
