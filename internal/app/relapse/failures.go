package relapse

import (
	"slices"
	"strings"
	"unicode"

	"mull/internal/history"
	"mull/internal/history/repeat"
	"mull/internal/history/shell"
	"mull/internal/lessons"
	"mull/internal/text"
)

// failure is an error or a revert, ready to be compared.
type failure struct {
	Quote
	// key is that of the lesson that mull would make from it.
	key      string
	lintRule string
	// message and command are an error's, and fixedParts what its signature has between the names and numbers. All are bare.
	message, command string
	fixedParts       []string
}

func failuresOf(signals []history.Signal) (failures []failure) {
	for _, s := range signals {
		m := repeat.Message{Session: s.Session, UUID: s.UUID, Line: s.Line, Time: s.Time, Quote: s.Text}
		f := failure{Quote: Quote{Message: m, Kind: s.Kind}}
		switch {
		case s.Kind == history.Error && s.Signature != "":
			f.key = lessons.KeyOf(lessons.ErrorKey, s.Signature)
			f.lintRule, _ = shell.LintRule(s.Signature)
			f.message = bare(s.Text)
			f.command = bare(s.Command)
			f.fixedParts = fixedPartsOf(s.Signature)
		case s.Kind == history.Revert && s.Commit != "":
			f.key = lessons.KeyOf(lessons.RevertKey, s.Undone)
		default:
			continue
		}
		failures = append(failures, f)
	}
	return failures
}

// citedAmong returns the keys of the failures that the rule cites.
func (s subject) citedAmong(failures []failure) (keys []string) {
	for _, f := range failures {
		if s.cites(f.Place()) && !slices.Contains(keys, f.key) {
			keys = append(keys, f.key)
		}
	}
	return keys
}

// isAbout reports whether the rule was made from the failure, cites one like it, or has its words.
func (r Rule) isAbout(f failure) bool {
	s := r.subject
	isListed := f.lintRule != "" && slices.Contains(s.lintRules, f.lintRule)
	if f.key == s.key || isListed || slices.Contains(r.Signs.Failures, f.key) {
		return true
	}
	return s.key == "" && (s.mentions.hasAllOf(f) || s.mentions.quotesFrom(f))
}

// shortestMention is in bytes. Less could be in a rule by chance.
const shortestMention = 15

// mentions is a rule's text and the phrases that it has in quotation marks, all bare.
type mentions struct {
	text    string
	phrases []string
}

var quotation = text.Pattern("`[^`\n]+`|\"[^\"\n]+\"|“[^”\n]+”")

func mentionsIn(rule string) mentions {
	m := mentions{text: bare(rule)}
	for _, quoted := range quotation().FindAllString(rule, -1) {
		// What has no space is a name or a path, which any error may have.
		if phrase := bare(quoted); strings.Contains(quoted, " ") && len(strings.TrimSpace(phrase)) >= shortestMention {
			m.phrases = append(m.phrases, phrase)
		}
	}
	return m
}

// hasAllOf reports whether the rule has an error's words, whatever names and numbers stand between them.
func (m mentions) hasAllOf(f failure) bool {
	rest := m.text
	length := 0
	for _, part := range f.fixedParts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			return false
		}
		rest = " " + after
		length += len(strings.TrimSpace(part))
	}
	return length >= shortestMention
}

// quotesFrom leaves out a phrase that is only the command, which can fail in many ways.
func (m mentions) quotesFrom(f failure) bool {
	return slices.ContainsFunc(m.phrases, func(phrase string) bool {
		return strings.Contains(f.message, phrase) && !strings.Contains(f.command, phrase)
	})
}

var (
	severity    = text.Pattern(`(?i)^\W*\w*(?:error|fatal|warning):`)
	placeholder = text.Pattern(`<\w+>`)
)

func fixedPartsOf(signature string) (parts []string) {
	for _, part := range placeholder().Split(severity().ReplaceAllString(signature, ""), -1) {
		if part = bare(part); strings.TrimSpace(part) != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// bare returns a text's words in lower case, with a space on both sides of each.
func bare(s string) string {
	isBetweenWords := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(s), isBetweenWords), " ") + " "
}
