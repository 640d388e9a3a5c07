package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Correction says how a failed command was put right, as two patterns that leave out what varies between runs.
type Correction struct {
	Wrong, Right string
	// Overlaps is set if Wrong matches the right command too, as "pytest" does "uv run pytest".
	Overlaps bool
}

// CorrectionOf compares a failed command with the one that worked. It reports false if no pattern tells them apart.
func CorrectionOf(failed, worked string) (Correction, bool) {
	wrong, right := lastOf(Invocations(failed)), lastOf(Invocations(worked))
	if wrong == nil || right == nil {
		return Correction{}, false
	}
	c := Correction{Wrong: wrong.beyond(right), Right: right.beyond(wrong)}
	if c.Right == c.Wrong && len(right.After) > 0 {
		// Only what comes before it differs, which is its folder.
		c.Right = quoteAll(lastOf(right.After).inner())
	}
	wrongPattern, wrongErr := ParsePattern(c.Wrong)
	rightPattern, rightErr := ParsePattern(c.Right)
	if wrongErr != nil || rightErr != nil || !wrongPattern.Matches(wrong) {
		return c, false
	}
	c.Overlaps = wrongPattern.Matches(right)
	return c, !c.Overlaps || !slices.ContainsFunc(Invocations(failed), rightPattern.Matches)
}

func lastOf(all []*Invocation) *Invocation {
	if len(all) == 0 {
		return nil
	}
	return all[len(all)-1]
}

// beyond returns the program and its subcommand, with the wrappers and flags that the other lacks.
func (i *Invocation) beyond(other *Invocation) string {
	var words []string
	for at, layer := range i.layers[:len(i.layers)-1] {
		isShared := slices.ContainsFunc(other.layers, func(l []string) bool { return headOf(l) == headOf(layer) })
		if !isShared && !set("time timeout").has(headOf(layer)) {
			words = append(words, wrapperPhrase(layer[:len(layer)-min(len(layer), len(i.layers[at+1]))])...)
		}
	}
	inner := i.inner()
	subcommand, args := step{words: inner}.subcommand()
	words = slices.Concat(words, inner[:1], subcommand)
	for _, arg := range args {
		if isFlag(arg) && !slices.Contains(other.inner(), arg) {
			words = append(words, arg)
		}
	}
	return quoteAll(words)
}

// wrapperPhrase cuts a wrapper off at its first flag, but for the one of "python -m".
func wrapperPhrase(words []string) []string {
	if at := slices.IndexFunc(words, func(word string) bool { return isFlag(word) && word != "-m" }); at >= 0 {
		return words[:at]
	}
	return words
}

func quoteAll(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if strings.ContainsAny(word, " \t'\"$&|;<>()") {
			quoted[i], _ = syntax.Quote(word, syntax.LangBash)
		}
	}
	return strings.Join(quoted, " ")
}
