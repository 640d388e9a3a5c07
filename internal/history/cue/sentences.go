package cue

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mull/internal/text"
)

// Sentence is a whole one. Lead is the sentence that introduces it with a colon, and may turn its meaning round.
type Sentence struct{ Lead, Text string }

// Sentences returns those that a person wrote in a message, without pasted or quoted lines.
// In doubt it leaves two joined, since a part of a sentence can say the opposite of the whole.
func Sentences(message string) (sentences []Sentence) {
	lead := ""
	for _, block := range paragraphsOf(typedProse(message).text) {
		if block.followsGap && !block.isItem && len(sentences) > 0 && sentences[len(sentences)-1].Text != lead {
			lead = ""
		}
		for _, sentence := range cutAfterStops(block.text) {
			sentences = append(sentences, Sentence{Lead: lead, Text: sentence})
		}
		if endsWithAny(block.text, ":：") {
			lead = sentences[len(sentences)-1].Text
		}
	}
	return sentences
}

// fewLines is the most that a message has if it is taken to hold no paste.
const fewLines = 3

// typedProse returns a message's own words. In a short one, bold is the person's emphasis and no sign of a paste.
func typedProse(message string) prose {
	if strings.Count(strings.TrimSpace(message), "\n") < fewLines {
		message = strings.ReplaceAll(message, "**", "")
	}
	return ownWords(message)
}

var listItem = text.Pattern(`^(?:[-*•]|\d+[.)]) `)

type paragraph struct {
	text               string
	isItem, followsGap bool
}

// paragraphsOf joins a line to the one before if it goes on with it.
func paragraphsOf(prose string) (paragraphs []paragraph) {
	followsGap := true
	for line := range strings.Lines(prose) {
		line = strings.TrimSpace(line)
		first, _ := utf8.DecodeRuneInString(line)
		last := len(paragraphs) - 1
		switch {
		case line == "":
		case !followsGap && unicode.IsLower(first) && !endsWithAny(paragraphs[last].text, ":："):
			paragraphs[last].text += " " + line
		default:
			mark := listItem().FindString(line)
			paragraphs = append(paragraphs, paragraph{text: line[len(mark):], isItem: mark != "", followsGap: followsGap})
		}
		followsGap = line == ""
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
