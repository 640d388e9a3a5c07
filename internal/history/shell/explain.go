package shell

import (
	"strings"

	"mull/internal/text"
)

// reach is how many lines below a failure's heading its message may stand.
const reach = 60

func below(lines []line, at int) []line { return lines[at+1 : min(len(lines), at+1+reach)] }

func lineAbove(lines []line, at int) string { return lines[max(0, at-1)].text }

func lineBelow(lines []line, at int) string { return continued(lines, min(len(lines)-1, at+1)) }

var exception = text.Pattern(`^[\w.:]*(?:Error|Exception|Exit|Interrupt|Expired|NotFound|NotExist|Failure|error)(?: \[\w+\])?(?::|$)|^(?:\w+\.)+[A-Z]\w+: `)

// exceptionBelow returns the exception that ends a Python traceback, or the last of a chain of them.
func exceptionBelow(lines []line, at int) string {
	for i := at + 1; i < len(lines); i++ {
		chained := i+1 < len(lines) && hasAnyPrefix(lines[i+1].text, "During handling of", "The above exception")
		s := lines[i].text
		if chained || strings.HasPrefix(s, "File ") || s == "Exception:" {
			continue
		}
		if exception().MatchString(s) {
			return s
		}
	}
	if strings.HasPrefix(lines[at].text, "Traceback") {
		return ""
	}
	return lines[at].text
}

// nextMessage returns the first assertion or exception below a failed test's name, or else the name.
func nextMessage(lines []line, at int) string {
	name := lines[at].text
	for offset, l := range below(lines, at) {
		i := at + 1 + offset
		switch {
		case hasAnyPrefix(l.text, "● ", "FAIL ", "2) ", "ok ", "not ok "):
			// The next test begins.
			return continued(lines, at)
		case strings.HasPrefix(l.text, "error: '"):
			// TAP reports hold the message as YAML, on this line or the next.
			return strings.TrimSuffix(strings.TrimPrefix(l.text, "error: '"), "'")
		case l.text == "error: |-":
			return lineBelow(lines, i)
		case strings.HasPrefix(l.text, "Failed asserting"):
			return inTest(l.text, name)
		case strings.HasPrefix(l.text, "expected") && at > 0 && numbered().MatchString(lines[at-1].text):
			// RSpec puts the test's name above.
			return inTest(continued(lines, i), lines[at-1].text)
		case strings.HasPrefix(l.text, "expect(received)"):
			// Jest's line is the same for every test.
			return name + ": " + l.text
		case isAssertionOrException(l.text):
			return continued(lines, i)
		}
	}
	return continued(lines, at)
}

var assertionStarts = []string{
	"expect(", "expected", "Expected", "Cannot find ", "Assertion ", "thrown: ", "** (", "Unable to find",
}

func isAssertionOrException(s string) bool {
	if hasAnyPrefix(s, assertionStarts...) {
		return true
	}
	return containsAny(s, "Error", "Exception", "error") && exception().MatchString(s)
}

// pytestAssertion skips the source lines that pytest quotes before a syntax error.
func pytestAssertion(lines []line, at int) string {
	for _, l := range lines[at:] {
		message, ok := strings.CutPrefix(l.text, "E  ")
		if !ok {
			break
		}
		message = strings.TrimSpace(message)
		if strings.HasPrefix(message, "assert ") || exception().MatchString(message) {
			return message
		}
	}
	return strings.TrimSpace(lines[at].text[1:])
}

func rustPanicBelow(lines []line, at int) string {
	for i := at; i < min(len(lines), at+reach); i++ {
		heading := lines[i].text
		if !strings.Contains(heading, " panicked at ") || !strings.HasSuffix(heading, ":") {
			continue
		}
		message := lineBelow(lines, i)
		if !hasAnyPrefix(message, "assertion `", "called `") {
			return message
		}
		// The thread, in quotes, is named after the test.
		_, thread, _ := strings.Cut(heading, "'")
		thread, _, _ = strings.Cut(thread, "'")
		return inTest(message, thread)
	}
	return lines[at].text
}

// gradleFailure adds the test's name where the message is only an exception's class and place.
func gradleFailure(lines []line, at int) string {
	message := lineBelow(lines, at)
	if strings.Contains(message, ": ") {
		return message
	}
	return inTest(message, strings.TrimSuffix(lines[at].text, " FAILED"))
}

var numbered = text.Pattern(`^\d+\) `)

// inTest adds the test's name to a message that reads the same in every test,
// so that two failures are not taken for one error.
func inTest(message, test string) string {
	return strings.TrimSuffix(message, ".") + ", in " + numbered().ReplaceAllString(test, "")
}

// goAssertion returns what the failed test logged, before its name line with -v and after it without.
func goAssertion(lines []line, at int) string {
	failed := testName(lines[at].text)
	// A parent fails because of its first failed subtest.
	for _, l := range below(lines, at) {
		if strings.HasPrefix(l.text, "--- FAIL: "+failed+"/") {
			failed = testName(l.text)
		}
	}
	return goComplaint(lines[:min(len(lines), at+reach)], failed, lines[at].text)
}

// goComplaint picks the first message that sounds like a complaint, or else the only one.
// Logs and assertions look alike, so of several others the test's name says more.
func goComplaint(lines []line, failed, name string) string {
	owner := failed
	var others []string
	for i, l := range lines {
		switch {
		case hasAnyPrefix(l.text, "=== ", "--- FAIL", "--- PASS", "--- SKIP"):
			owner = testName(l.text)
		case owner != failed:
			// The line belongs to another test.
		case strings.HasPrefix(l.text, "panic: "):
			return l.text
		case strings.HasPrefix(l.text, "Error: ") && i > 0 && strings.Contains(lines[i-1].text, ".go:"):
			return continued(lines, i)
		default:
			file, logged, _ := strings.Cut(l.text, ": ")
			if !strings.Contains(file, ".go:") || strings.Contains(file, " ") || isBoilerplate(logged) {
				continue
			}
			if hasTroubleWord(logged) || soundsLikeAssertion(logged) {
				return continued(lines, i)
			}
			others = append(others, continued(lines, i))
		}
	}
	if len(others) == 1 {
		return others[0]
	}
	return name
}

func soundsLikeAssertion(s string) bool {
	return containsAny(s, "want", "got ", "should", "mismatch", "xpected")
}

// goTestComplaint returns an assertion of a Go test whose name line was cut off.
func (o *output) goTestComplaint() string {
	for _, l := range o.lines {
		if _, logged, ok := strings.Cut(l.text, "_test.go:"); ok && soundsLikeAssertion(logged) {
			return l.text
		}
	}
	return ""
}

// testName reads "=== RUN Name" and "--- FAIL: Name (0.1s)".
func testName(s string) string {
	_, s, _ = strings.Cut(s[len("--- "):], " ")
	name, _, _ := strings.Cut(strings.TrimSpace(s), " ")
	return name
}
