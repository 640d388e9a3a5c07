package audit

import (
	"context"
	_ "embed" // for the instructions
	"fmt"
	"slices"
	"strings"

	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/lessons/trigger"
	"mull/internal/text"
	"mull/internal/text/redact"
)

//go:embed reading.md
var readingInstructions string

// passagesRoom is how many bytes of instructions one request takes.
const passagesRoom = 200_000

// Reading is what a model has made of the rules. It cites passages by their words, so it outlasts edits around them.
type Reading struct {
	Model          string
	CostUSD        float64
	Tokens         int64
	Rules          []ReadRule
	Contradictions []ReadContradiction
	// Skipped says what was left out of the request or the answer, and why.
	Skipped []string
}

// Citation names a passage.
type Citation struct{ Path, Words string }

// ReadRule is a rule with the trigger that checks it.
type ReadRule struct {
	Citation
	Rule, Trigger string
}

// ReadContradiction is two passages that cannot both be followed.
type ReadContradiction struct {
	First, Second Citation
	Why           string
}

type answer struct {
	Rules []struct {
		Passage       int
		Rule, Trigger string
	}
	Contradictions []struct {
		First, Second int
		Why           string
	}
}

func answerSchema() host.Schema {
	number := host.Schema{"type": "integer", "description": "A passage's number"}
	return host.Object(map[string]host.Schema{
		"rules": host.Array(host.Object(map[string]host.Schema{
			"passage": number,
			"rule":    host.String("One short imperative sentence"),
			"trigger": host.String("One line of flags"),
		})),
		"contradictions": host.Array(host.Object(map[string]host.Schema{
			"first":  number,
			"second": number,
			"why":    host.String("One sentence"),
		})),
	})
}

// Read has a model read the instructions in one request, and keeps what checks out. With no instructions it asks nothing.
func (a Auditor) Read(ctx context.Context, asker *budget.Asker) (Reading, error) {
	reading := Reading{Model: asker.Model}
	all := a.passages()
	// What every session is given goes first, in case there is no room for the rest.
	isLater := func(p passage) bool { return p.file.Loaded != host.AtStart }
	later := slices.DeleteFunc(slices.Clone(all), func(p passage) bool { return !isLater(p) })
	all = append(slices.DeleteFunc(all, isLater), later...)
	input, sent := a.describe(all)
	if len(sent) == 0 {
		return reading, nil
	}
	if len(sent) < len(all) {
		reading.skip("all from %s on, for lack of room", a.placeIn(all[len(sent)], 0).Where())
	}
	var reply answer
	question := host.Question{Instructions: readingInstructions + trigger.Guide, Input: input, Schema: answerSchema()}
	if err := asker.Ask(ctx, question, &reply); err != nil {
		return reading, err
	}
	reading.CostUSD = asker.SpentUSD
	reading.Tokens = asker.SpentTokens
	reading.take(reply, sent)
	return reading, nil
}

// describe numbers the passages, as far as there is room, and returns those that it has taken.
func (a Auditor) describe(passages []passage) (input string, sent []passage) {
	var out strings.Builder
	var file *host.InstructionFile
	var maskedLines []string
	for i, p := range passages {
		if out.Len()+len(p.text()) > passagesRoom {
			return out.String(), passages[:i]
		}
		if p.file != file {
			file = p.file
			maskedLines = maskLines(file.Text)
			fmt.Fprintf(&out, "\n# %s\n\n", text.Line(strings.TrimSpace(a.Name(file.Path)+" "+file.Why)))
		}
		lines := maskedLines[p.first-1:][:len(p.lines)]
		fmt.Fprintf(&out, "%d. %s\n", i+1, text.Line(strings.Join(lines, " ")))
	}
	return out.String(), passages
}

// maskLines masks a text as a whole, since a key may take many lines, and returns as many lines as it had.
func maskLines(content string) []string {
	lines := strings.Split(content, "\n")
	whole := redact.Text(content)
	for i, line := range lines {
		lines[i] = redact.Text(line)
		if !strings.Contains(whole, lines[i]) {
			lines[i] = redact.Mask
		}
	}
	return lines
}

func (r *Reading) take(reply answer, sent []passage) {
	isSent := func(number int) bool { return number >= 1 && number <= len(sent) }
	for _, item := range reply.Rules {
		rule := masked(item.Rule)
		parsed, err := trigger.Proposed(item.Trigger)
		switch {
		case !isSent(item.Passage) || rule == "":
			r.skip("%q: it cites no rule that was sent", rule)
		case err != nil:
			r.skip("%q: %v", rule, err)
		case !slices.ContainsFunc(r.Rules, func(other ReadRule) bool { return other.Trigger == parsed.Flags() }):
			r.Rules = append(r.Rules, ReadRule{sent[item.Passage-1].citation(), rule, parsed.Flags()})
		}
	}
	for _, item := range reply.Contradictions {
		if !isSent(item.First) || !isSent(item.Second) || item.First == item.Second {
			r.skip("%q: it does not cite two passages that were sent", masked(item.Why))
			continue
		}
		pair := ReadContradiction{sent[item.First-1].citation(), sent[item.Second-1].citation(), masked(item.Why)}
		r.Contradictions = append(r.Contradictions, pair)
	}
}

func (r *Reading) skip(format string, args ...any) {
	r.Skipped = append(r.Skipped, text.Line(fmt.Sprintf(format, args...)))
}

func (p passage) citation() Citation { return Citation{p.file.Path, masked(p.text())} }
