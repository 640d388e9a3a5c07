package shell

import (
	"slices"
	"strings"
)

// blame marks the steps that the output accuses, and reports whether there are any.
// Unless a failure is known, only hidden checks are suspects.
func (t *trial) blame(known bool) bool {
	var suspects []int
	for i, s := range t.steps {
		if t.outcomes[i] == unknown && !s.filters && (s.isCheck() || known && !s.isScaffolding()) && (known || s.hidden()) {
			suspects = append(suspects, i)
		}
	}
	// A failed cd ends the line before anything else runs.
	if containsAny(t.diagnostic.text, "cd: ", "cd:1: ") {
		return slices.ContainsFunc(t.steps, func(s step) bool { return s.name() == "cd" })
	}
	blamed := false
	convict := func(i int) {
		t.outcomes[i], blamed = failed, true
		t.passBefore(i)
	}
	// Several steps can fail in one line, each with a proof of its own.
	for _, i := range suspects {
		if status, ok := t.echoedStatus(i); ok && status != "0" || t.isNamed(t.steps[i]) && t.mayHaveRun(i) {
			convict(i)
		}
	}
	for _, kind := range t.failures {
		convicted := false
		for i, s := range t.steps {
			convicted = convicted || s.check.Kind == kind && t.outcomes[i] == failed
		}
		if i, ok := t.likeliest(suspects, kind); ok && !convicted && kind != "" {
			convict(i)
		}
	}
	if !blamed {
		if i, ok := t.culprit(suspects, known); ok {
			convict(i)
		}
	}
	return blamed
}

// mayHaveRun reports whether no failure has ended the step's chain before it.
func (t *trial) mayHaveRun(i int) bool {
	for j, s := range t.steps[:i] {
		if t.outcomes[j] == failed && s.chain == t.steps[i].chain && !s.masked {
			return false
		}
	}
	return true
}

// isNamed reports whether a task runner says that the step's task failed.
func (t *trial) isNamed(s step) bool {
	return s.task != "" && slices.ContainsFunc(t.lastWords, func(words string) bool {
		if containsAny(words, "["+s.task+"]", " "+s.task+"]", `"`+s.task+`"`, "`"+s.task+"`") {
			return true
		}
		// A part such as "lint:go" stands for its whole, unless the line runs that part itself.
		label, _, _ := strings.Cut(words[1:], "]")
		return strings.HasPrefix(label, s.task+":") && !slices.ContainsFunc(t.steps, func(other step) bool { return other.task == label })
	})
}

// likeliest returns the suspect of a kind whose files the diagnostic mentions, or else the first.
func (t *trial) likeliest(suspects []int, kind Kind) (int, bool) {
	best := -1
	for _, i := range suspects {
		s := t.steps[i]
		if s.check.Kind != kind || t.outcomes[i] != unknown || !t.mayHaveRun(i) {
			continue
		}
		if containsAny(t.diagnostic.text, s.check.Only...) {
			return i, true
		}
		if best < 0 {
			best = i
		}
	}
	return best, best >= 0
}

// culprit picks one suspect when no summary says which failed.
func (t *trial) culprit(suspects []int, known bool) (int, bool) {
	summarised := len(t.failures)+len(t.lastWords) > 0
	if len(suspects) == 0 || !known && !summarised && !t.diagnosticProves() {
		return 0, false
	}
	if kind := t.diagnostic.kind; kind != "" {
		// Linters and tests compile too, and the first to do so stops the chain.
		for _, i := range suspects {
			if s := t.steps[i]; s.check.Kind == kind || kind == Build && s.isCheck() && compiles(s, t.diagnostic.text) {
				return i, true
			}
		}
	}
	for _, i := range suspects {
		s := t.steps[i]
		if containsAny(t.diagnostic.text, s.name()+": ", ": "+s.name(), "named "+s.name()) || s.task != "" && strings.Contains(t.diagnostic.text, `"`+s.task+`"`) {
			return i, true
		}
	}
	for _, i := range slices.Backward(suspects) {
		if slices.Contains(t.announced, t.steps[i].task) && len(t.lastWords) > 0 {
			return i, true
		}
	}
	if t.exited {
		suspects = slices.DeleteFunc(suspects, func(i int) bool { return t.steps[i].hidden() && t.steps[i].trait&lists == 0 })
	}
	checks := slices.DeleteFunc(slices.Clone(suspects), func(i int) bool { return !t.steps[i].isCheck() })
	if len(checks) == 1 && (len(suspects) == 1 || summarised || t.diagnostic.kind != "") || len(checks) > 1 && !known {
		return checks[0], true
	}
	return 0, false
}

// compiles reports whether a check can have printed a compiler's error.
func compiles(s step, diagnostic string) bool {
	return s.trait&lists == 0 && strings.Contains(diagnostic, ".go:") || s.check.Kind == Lint && strings.HasPrefix(diagnostic, "error[E")
}

// diagnosticProves reports whether the diagnostic alone shows that a hidden check failed.
func (t *trial) diagnosticProves() bool {
	if t.diagnostic.kind != "" {
		return true
	}
	// A line that merely says "error" may come from another program, or from a test that provokes errors.
	return t.diagnostic.text != "" && !slices.ContainsFunc(t.steps, func(s step) bool { return !s.isCheck() && !s.filters && !s.isScaffolding() }) &&
		(t.diagnostic.certainty == found || !slices.ContainsFunc(t.lines, func(l line) bool {
			return hasAnyPrefix(l.text, "=== RUN", "--- PASS", "ok  \t", "PASS", "✓", "✔")
		}))
}
