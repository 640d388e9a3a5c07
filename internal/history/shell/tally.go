package shell

import (
	"strings"

	"mull/internal/text"
)

// A tally is a line that counts passes and failures, as nearly every test runner prints one in its own way.

const countedThings = `(?P<thing>pass|succe|fail|error|test|example|spec|assert|case|total)[a-z]*`

var (
	// "5 examples, 1 failure" and "1 out of 5 tests failed"
	numbersFirst = text.Pattern(`\b(?P<count>\d+) (?:out of \d+ )?(?P<noun>(?:test|spec|scenario)s? )?` + countedThings)
	// "FAIL 1 | PASS 4" and "Passed: 4, Failed: 1"
	numbersLast = text.Pattern(`\b` + countedThings + `(?:[:=] *| )(?P<count>\d+)\b`)

	// Others say it in words, or head a table that has a column only for what occurred.
	saysPassed = text.Pattern(`\btests (?:passed|successful)\W*$|^result: pass$|\| +pass +(?:broken +)?total`)
	saysFailed = text.Pattern(`\btests failed\W*$|^result: fail$|\| +(?:pass +)?(?:fail|error) .*total`)
)

// tally returns what the output's tallies say. One failure outweighs any pass.
func (o *output) tally() outcome {
	worst := unknown
	for _, l := range o.lines {
		worst = max(worst, tallyOf(l.text))
	}
	return worst
}

func endsInTally(printed string) bool {
	const end = 1024
	return readOutput(printed[max(0, len(printed)-end):]).tally() != unknown
}

func tallyOf(line string) outcome {
	const longestTally = 160
	if len(line) > longestTally || !containsAny(line, "ail", "AIL", "ass", "ASS", "success") {
		return unknown
	}
	line = strings.ToLower(line)
	switch {
	case strings.ContainsFunc(line, isDigit):
		return outcomeOfCounts(line)
	case strings.HasPrefix(line, "no "):
		return unknown
	case saysFailed().MatchString(line):
		return failed
	case saysPassed().MatchString(line):
		return passed
	}
	return unknown
}

func outcomeOfCounts(line string) outcome {
	// In "pass 4 fail 1", the order that explains more of the numbers is the right one.
	form := numbersFirst()
	counts := form.FindAllStringSubmatch(line, -1)
	if others := numbersLast().FindAllStringSubmatch(line, -1); len(others) > len(counts) {
		form, counts = numbersLast(), others
	}

	isTally := false
	result := passed
	for _, found := range counts {
		thing := found[form.SubexpIndex("thing")]
		isNone := strings.Trim(found[form.SubexpIndex("count")], "0") == ""
		// A single count must be the whole line, or say that it counts tests.
		namesTests := form == numbersFirst() && found[form.SubexpIndex("noun")] != ""
		standsAlone := namesTests || found[0] == line
		if thing == "fail" && (standsAlone || len(counts) > 1) || thing == "pass" && standsAlone && !isNone {
			isTally = true
		}
		if (thing == "fail" || thing == "error") && !isNone {
			result = failed
		}
	}
	if !isTally {
		return unknown
	}
	return result
}
