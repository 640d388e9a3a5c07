package shell

import (
	"slices"
	"strings"

	"mull/internal/text"
)

const maxDiagnostic = 2000

// certainty is how surely a diagnostic means that something failed.
type certainty int

const (
	guessed certainty = iota
	complained
	found
)

type diagnostic struct {
	text      string
	kind      Kind
	certainty certainty
}

// diagnose returns the first line of the most specific class that the output has.
func (o *output) diagnose() diagnostic {
	for _, class := range []struct {
		signs     func() []sign
		certainty certainty
	}{{failedTests, found}, {findings, found}, {complaints, complained}, {failedTestNames, complained}} {
		signs := o.possible(class.signs())
		for at, l := range o.lines {
			for i := range signs {
				switch s := &signs[i]; {
				case !s.fits(l.text), isCode(o.lines, at):
				case s.explain != nil:
					return diagnostic{s.explain(o.lines, at), s.kind, class.certainty}
				case class.certainty == complained && !s.fits(skeleton(l.text)): // only quoted
				case !isBoilerplate(l.text):
					return diagnostic{continued(o.lines, at), s.kind, class.certainty}
				}
			}
		}
	}
	return diagnostic{}
}

// ranGoTests reports whether Go tests ran. Their failures have a fixed form,
// so any other line about an error is something that a test provoked.
func (o *output) ranGoTests() bool {
	return slices.ContainsFunc(o.lines, func(l line) bool {
		return hasAnyPrefix(l.text, "=== RUN", "--- PASS", "ok  \t", "?   \t", "FAIL\t") && !strings.HasSuffix(l.text, "failed]")
	})
}

var (
	troubleWords = []string{
		"error", "fail", "fatal", "cannot", "can't", "could not", "couldn't", "unable to", "not found", "no such", "denied",
		"invalid", "unknown", "unrecognized", "unexpected", "does not", "is not", "not a ", "refused", "missing", "required",
		"already", "illegal", "expected", "must ", "timed out", "segmentation", "nothing to commit", "ignored by", "no tests ran",
		"no tests found", "no test files found",
	}
	located = text.Pattern(position + `:\d+: `)
)

// guess looks for an error in an unknown format, in the output of a command that is known to have failed.
func (t *trial) guess() string {
	listing := t.listsFiles()
	for at, l := range t.lines {
		// An error comes before or after a listing, by which stream the harness shows first.
		if listing && at > 0 && at < len(t.lines)-1 {
			continue
		}
		if (isTroubled(l.text) && isTroubled(skeleton(l.text)) || strings.Contains(l.text, ": ") && located().MatchString(l.text)) &&
			!isBoilerplate(l.text) && !fitsAny(failureSummaries(), l.text) && !mayBeData(l.text) && !isCode(t.lines, at) {
			return continued(t.lines, at)
		}
	}
	return ""
}

// isTroubled ignores the words in names such as "errors.go", "TestFailure" and "unknownUser".
func isTroubled(s string) bool {
	lower := strings.ToLower(s)
	if len(lower) != len(s) {
		s = lower
	}
	return slices.ContainsFunc(troubleWords, func(word string) bool {
		before, after, ok := strings.Cut(lower, word)
		if !ok || before != "" && !strings.ContainsAny(before[len(before)-1:], " \t[(:=") {
			return false
		}
		after = strings.TrimLeft(after, "abcdefghijklmnopqrstuvwxyz")
		if whole := s[len(before) : len(s)-len(after)]; !strings.Contains(word, " ") && hasHump(whole) {
			return false
		}
		return after == "" || after == "." || !strings.ContainsAny(after[:1], "./_(")
	})
}

// hasHump tells "unknownUser" from "Unknown" and "UNKNOWN".
func hasHump(word string) bool {
	return word[1:] != strings.ToLower(word[1:]) && word != strings.ToUpper(word)
}

func isBoilerplate(s string) bool { return fitsAny(boilerplate(), s) || fitsAny(runnerFailures(), s) }

// continued joins a line that ends in a colon, or only names a package, to the next one.
func continued(lines []line, at int) string {
	s := lines[at].text
	switch {
	case at+1 == len(lines):
	case strings.Contains(s, ": : # "):
		return lines[at+1].text
	case strings.HasSuffix(s, ":"):
		return s + " " + lines[at+1].text
	}
	return s
}

func tidy(s string) string {
	s = text.Line(strings.ToValidUTF8(s, ""))
	s = strings.Join(strings.Fields(s), " ")
	for _, prefix := range []string{"npm ERR! ", "npm error ", "[ERROR] "} {
		s = strings.TrimPrefix(s, prefix)
	}
	return strings.ToValidUTF8(s[:min(len(s), maxDiagnostic)], "")
}
