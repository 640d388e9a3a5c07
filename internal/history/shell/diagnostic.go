package shell

import (
	"path"
	"slices"
	"strings"

	"mull/internal/text"
)

const maxDiagnostic = 2000

// certainty is how surely a diagnostic means that something failed. It is 0 if there is none.
type certainty int

const (
	// likely is for a line that a program may also print and then succeed.
	likely certainty = iota + 1
	// certain is for a format that only a failure has.
	certain
)

// diagnostic is the line of an output that says what went wrong.
type diagnostic struct {
	text string
	// kind is that of the checks that print such a line, and "" if any program may.
	kind      Kind
	certainty certainty
}

// signClasses go from the most specific to the least.
var signClasses = []struct {
	signs     func() []sign
	certainty certainty
}{
	{failedTests, certain},
	{findings, certain},
	{complaints, likely},
	{failedTestNames, likely},
}

// diagnose returns the first line of the most specific class that the output has.
func (o *output) diagnose() diagnostic {
	for _, class := range signClasses {
		if found, ok := o.firstDiagnostic(o.possible(class.signs()), class.certainty); ok {
			return found
		}
	}
	return diagnostic{}
}

func (o *output) firstDiagnostic(signs []sign, how certainty) (diagnostic, bool) {
	for at, l := range o.lines {
		for i := range signs {
			s := &signs[i]
			if !s.fits(l.text) || isCode(o.lines, at) || o.isHarmless(at) {
				continue
			}
			if s.explain != nil {
				return diagnostic{text: s.explain(o.lines, at), kind: s.kind, certainty: how}, true
			}
			onlyQuoted := how == likely && !s.fits(skeleton(l.text))
			if !onlyQuoted && !isBoilerplate(l.text) {
				return diagnostic{text: continued(o.lines, at), kind: s.kind, certainty: how}, true
			}
		}
	}
	return diagnostic{}, false
}

func (o *output) isHarmless(at int) bool {
	return o.harmless != nil && o.harmless(tidy(continued(o.lines, at)))
}

// Alarms returns the lines of a passing run's output that would have been taken for the error of a failing one.
func Alarms(printed string) (alarms []string) {
	const most, mostGuessed = 20, 100
	o := readOutput(printed)
	var signs []sign
	for _, class := range signClasses {
		signs = append(signs, o.possible(class.signs())...)
	}
	for at, l := range o.lines {
		isAlarm := fitsAny(signs, l.text) || at < mostGuessed && soundsLikeError(l.text)
		if isAlarm && len(alarms) < most && !isBoilerplate(l.text) {
			alarms = append(alarms, tidy(continued(o.lines, at)))
		}
	}
	return alarms
}

var sourceFile = text.Pattern(`[\w.-]+\.[a-z]{1,6}(?::\d|\(\d+,)`)

// BlamesOnlyOthers reports whether an output points at lines of source files, and mentions none of the given ones.
func BlamesOnlyOthers(printed string, files []string) bool {
	isMentioned := func(file string) bool { return strings.Contains(printed, path.Base(file)) }
	return len(files) > 0 && !slices.ContainsFunc(files, isMentioned) && sourceFile().MatchString(printed)
}

// ranGoTests reports whether Go tests ran. Their failures have a fixed form,
// so any other line about an error is something that a test provoked.
func (o *output) ranGoTests() bool {
	return slices.ContainsFunc(o.lines, func(l line) bool {
		didNotBuild := strings.HasSuffix(l.text, "failed]")
		return !didNotBuild && hasAnyPrefix(l.text, "=== RUN", "--- PASS", "ok  \t", "?   \t", "FAIL\t")
	})
}

var (
	troubleWords = []string{
		"error", "fail", "fatal", "cannot", "can't", "could not", "couldn't", "unable to", "not found", "no such",
		"denied", "invalid", "unknown", "unrecognized", "unexpected", "does not", "is not", "not a ", "refused",
		"missing", "required", "already", "illegal", "expected", "must ", "timed out", "segmentation",
		"nothing to commit", "ignored by", "no tests ran", "no tests found", "no test files found",
	}
	located = text.Pattern(position + `:\d+: `)
)

// guess looks for an error in an unknown format, in the output of a command that is known to have failed.
func (r *run) guess() string {
	listing := r.listsFiles()
	for at, l := range r.lines {
		// An error comes before or after a listing, by which stream the harness shows first.
		if listing && at > 0 && at < len(r.lines)-1 {
			continue
		}
		if !soundsLikeError(l.text) || isBoilerplate(l.text) || fitsAny(failureSummaries(), l.text) {
			continue
		}
		if tallyOf(l.text) == unknown && !mayBeData(l.text) && !isCode(r.lines, at) && !r.isHarmless(at) {
			return continued(r.lines, at)
		}
	}
	return ""
}

// soundsLikeError reports whether a line speaks of trouble outside its quotes, or starts with a place in a file.
func soundsLikeError(s string) bool {
	if hasTroubleWord(s) && hasTroubleWord(skeleton(s)) {
		return true
	}
	return strings.Contains(s, ": ") && located().MatchString(s)
}

// hasTroubleWord ignores the words in names such as "errors.go", "TestFailure" and "unknownUser".
func hasTroubleWord(s string) bool {
	lower := strings.ToLower(s)
	if len(lower) != len(s) {
		s = lower // Offsets in the one must hold in the other.
	}
	return slices.ContainsFunc(troubleWords, func(word string) bool {
		before, after, ok := strings.Cut(lower, word)
		if !ok {
			return false
		}
		startsWord := before == "" || strings.ContainsAny(before[len(before)-1:], " \t[(:=")
		if !startsWord {
			return false
		}
		after = strings.TrimLeft(after, "abcdefghijklmnopqrstuvwxyz")
		wholeWord := s[len(before) : len(s)-len(after)]
		if !strings.Contains(word, " ") && isCamelCase(wholeWord) {
			return false
		}
		nameGoesOn := after != "." && hasAnyPrefix(after, ".", "/", "_", "(")
		return !nameGoesOn
	})
}

// isCamelCase tells "unknownUser" from "Unknown" and "UNKNOWN".
func isCamelCase(word string) bool {
	return word[1:] != strings.ToLower(word[1:]) && word != strings.ToUpper(word)
}

func isBoilerplate(s string) bool { return fitsAny(boilerplate(), s) || fitsAny(runnerFailures(), s) }

// continued joins a line that ends in a colon, or only names a package, to the next one.
func continued(lines []line, at int) string {
	s := lines[at].text
	if at+1 == len(lines) {
		return s
	}
	switch {
	case strings.Contains(s, ": : # "):
		return lines[at+1].text
	case strings.HasSuffix(s, ":"):
		return s + " " + lines[at+1].text
	}
	return s
}

// tidy makes a diagnostic one short line, without the prefix of the tool that passed it on.
func tidy(s string) string {
	s = text.Line(strings.ToValidUTF8(s, ""))
	s = strings.Join(strings.Fields(s), " ")
	for _, prefix := range []string{"npm ERR! ", "npm error ", "[ERROR] "} {
		s = strings.TrimPrefix(s, prefix)
	}
	return strings.ToValidUTF8(s[:min(len(s), maxDiagnostic)], "")
}
