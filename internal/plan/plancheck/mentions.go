package plancheck

import (
	"slices"
	"strings"

	"mull/internal/text"
)

// mention is a name, such as a function's, on a line of the plan that cites lines of code.
type mention struct {
	// name is the last part of a qualified name.
	name string
	// cited are all the ranges on its line, and beside is the one that it stands next to, if any.
	cited  []reference
	beside *reference
	// claimed is set if the plan speaks of it as being there, and not as absent or to come.
	claimed bool
}

const (
	nameList = `(?:` + listJoint + codeSpan + `)*`
	article  = `(?: the)?(?: function| method)? [*_]*$`
)

var (
	codeSpanOrCall = text.Pattern(codeSpan + `|[\w.]+\(\)`)
	// symbol captures the last name in total, cart.total(items), (*Cart).Total and Cart::total.
	symbol = text.Pattern(`^(?:(?:func|function|def|fn|class|type) )?(?:\(\*?\w+\)\.|\w+(?:\.|::|#|->))*` +
		`([A-Za-z_]\w+)(?:\(.*\))?$`)

	// leadsToRange and followsRange match all that may stand between a name and the range that it is beside.
	leadsToRange = text.Pattern(`^` + nameList + `[*_]*(?: (?:function|method|type|class|helper|constant|field))?` +
		`[\s,:(（—–-]*(?:(?:is |are )?(?:defined |declared )?(?:in|at|see) )?[*_\[]*$`)
	followsRange = text.Pattern(`^[*_]*(?:\s*[:(（—–-]\s*| (?:defines|declares) )(?:` + codeSpan + listJoint + `)*[*_]*$`)

	// These match the words around a name by which a finding says that it is not there, or only might be.
	doubtBefore = text.Pattern(`(?i)(?:\b(?:no|not|never|nothing|none|neither|without|instead of|rather than|unlike|` +
		`lacks?|missing|would|could|should|needs?|add|new|was|former|formerly)\b|n't\b)(?:[^.,;:]|\.\w)*$`)
	doubtAfter = text.Pattern(`(?i)^ (?:(?:is|are) (?:not|never)|would|could|was (?:removed|renamed|deleted))\b`)
	// editsName matches the words before a name by which a step says that it is there to be changed.
	// The words of placesIn say so only of a name that is beside a range.
	editsName = text.Pattern(`(?i)\b(?:change|edit|update|fix|modify|extend|remove|delete|rename|replace)` + article)
	placesIn  = text.Pattern(`(?i)(?:\b(?:in|inside|of|make)|\badd\b.* to)` + article)
	// oneCase matches a word such as ripgrep or ENOENT, which is as likely a tool or a message as a name in the code.
	oneCase = text.Pattern(`^(?:[a-z\d]+|[A-Z\d]+)$`)

	findingsHeading = text.Pattern(`(?i)^[\s#*_]*findings\b`)
	stepsHeading    = text.Pattern(`(?i)^[\s#*_]*(?:steps|done when)\b`)
	proposalLabel   = text.Pattern(`(?i)^[\s#>*_-]*(?:conclusion|question)\b`)
	numberedItem    = text.Pattern(`^\s*\d+[.)] `)
)

// findMentions reads the findings as claims about the code. The steps may name what the work will add.
func findMentions(prose []string, references []reference) []mention {
	citedOn := map[int][]reference{}
	for _, ref := range references {
		if len(ref.ranges) > 0 && !ref.foreign {
			citedOn[ref.line] = append(citedOn[ref.line], ref)
		}
	}
	var mentions []mention
	underFindings := false
	inSteps := false
	for i, line := range prose {
		switch {
		case findingsHeading().MatchString(line):
			underFindings, inSteps = true, false
		case stepsHeading().MatchString(line):
			underFindings, inSteps = false, true
		case headingLevel(line) > 0:
			underFindings = false
		case numberedItem().MatchString(line) && !underFindings:
			inSteps = true
		}
		if len(citedOn[i]) > 0 {
			mayPropose := inSteps || proposalLabel().MatchString(line)
			mentions = append(mentions, mentionsOn(line, citedOn[i], mayPropose)...)
		}
	}
	return mentions
}

func mentionsOn(line string, cited []reference, mayPropose bool) []mention {
	var mentions []mention
	for _, at := range codeSpanOrCall().FindAllStringIndex(line, -1) {
		written := strings.Trim(line[at[0]:at[1]], "`")
		match := symbol().FindStringSubmatch(written)
		if match == nil || hasFileExtension(written) || hexID().MatchString(written) {
			continue
		}
		before, after := surroundings(line, at)
		found := mention{name: match[1], cited: cited, beside: rangeBeside(line, at, cited)}
		switch {
		case markAfter().MatchString(after) || markBefore().MatchString(before):
		case found.beside == nil && oneCase().MatchString(written):
		case mayPropose:
			found.claimed = editsName().MatchString(before) || (found.beside != nil && placesIn().MatchString(before))
		default:
			found.claimed = !doubtBefore().MatchString(before) && !doubtAfter().MatchString(after)
		}
		mentions = append(mentions, found)
	}
	return mentions
}

func rangeBeside(line string, at []int, cited []reference) *reference {
	between := func(from, to int) (string, bool) {
		if to < from || to-from > contextLength {
			return "", false
		}
		return line[from:to], true
	}
	index := slices.IndexFunc(cited, func(ref reference) bool {
		if gap, near := between(at[1], ref.start); near {
			return leadsToRange().MatchString(gap)
		}
		gap, near := between(ref.end, at[0])
		return near && followsRange().MatchString(gap)
	})
	if index < 0 {
		return nil
	}
	return &cited[index]
}
