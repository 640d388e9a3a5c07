package shell

import (
	"slices"
	"strings"
)

// findFailures marks the steps that the output shows to have failed, and reports whether there are any.
// Unless the line is known to have failed, only checks whose exit status was hidden are candidates.
func (r *run) findFailures(knownFailure bool) bool {
	// A failed cd ends the line before anything else runs.
	if containsAny(r.diagnostic.text, "cd: ", "cd:1: ") {
		return slices.ContainsFunc(r.steps, func(s step) bool { return s.name() == "cd" })
	}
	candidates := r.candidates(knownFailure)

	// Several steps can fail in one line, each with evidence of its own.
	for _, i := range candidates {
		status, echoed := r.echoedStatus(i)
		if echoed && status != "0" || r.isNamedByRunner(r.steps[i]) && r.mayHaveRun(i) {
			r.fail(i)
		}
	}
	for _, kind := range r.failures {
		if kind == "" || r.hasFailed(kind) {
			continue
		}
		if i, ok := r.likeliestOfKind(candidates, kind); ok {
			r.fail(i)
		}
	}
	if slices.Contains(r.outcomes, failed) {
		return true
	}

	i, ok := r.likeliestCause(candidates, knownFailure)
	if ok {
		r.fail(i)
	}
	return ok
}

// candidates returns the steps that may have failed.
func (r *run) candidates(knownFailure bool) []int {
	var candidates []int
	for i, s := range r.steps {
		if r.outcomes[i] != unknown || s.filters {
			continue
		}
		mayHaveFailed := s.isCheck() && s.hidden()
		if knownFailure {
			mayHaveFailed = s.isCheck() || !s.isScaffolding()
		}
		if mayHaveFailed {
			candidates = append(candidates, i)
		}
	}
	return candidates
}

// mayHaveRun reports whether no failure has ended the step's chain before it.
func (r *run) mayHaveRun(i int) bool {
	for j, s := range r.steps[:i] {
		if r.outcomes[j] == failed && s.chain == r.steps[i].chain && !s.masked {
			return false
		}
	}
	return true
}

// isNamedByRunner reports whether a task runner says that the step's task failed.
func (r *run) isNamedByRunner(s step) bool {
	if s.task == "" {
		return false
	}
	for _, report := range r.runnerReports {
		if containsAny(report, "["+s.task+"]", " "+s.task+"]", `"`+s.task+`"`, "`"+s.task+"`") {
			return true
		}
		// A part such as "lint:go" stands for its whole, unless the line runs that part itself.
		label, _, _ := strings.Cut(report[1:], "]")
		runsThePart := slices.ContainsFunc(r.steps, func(other step) bool { return other.task == label })
		if strings.HasPrefix(label, s.task+":") && !runsThePart {
			return true
		}
	}
	return false
}

// likeliestOfKind returns the candidate of a kind whose files the diagnostic mentions, or else the first.
func (r *run) likeliestOfKind(candidates []int, kind Kind) (int, bool) {
	best := -1
	for _, i := range candidates {
		s := r.steps[i]
		if s.check.Kind != kind || r.outcomes[i] != unknown || !r.mayHaveRun(i) {
			continue
		}
		if containsAny(r.diagnostic.text, s.check.Only...) {
			return i, true
		}
		if best < 0 {
			best = i
		}
	}
	return best, best >= 0
}

// likeliestCause picks one candidate when no summary says which of them failed.
func (r *run) likeliestCause(candidates []int, knownFailure bool) (int, bool) {
	if len(candidates) == 0 {
		return 0, false
	}
	if !knownFailure && !r.reportsFailure() && !r.diagnosticShowsFailure() {
		return 0, false
	}
	for _, i := range candidates {
		if r.diagnostic.fitsKindOf(r.steps[i]) {
			return i, true
		}
	}
	for _, i := range candidates {
		if r.diagnostic.names(r.steps[i]) {
			return i, true
		}
	}
	// A task runner fails in the last task that it announced.
	for _, i := range slices.Backward(candidates) {
		if len(r.runnerReports) > 0 && slices.Contains(r.announced, r.steps[i].task) {
			return i, true
		}
	}
	return r.remainingCheck(candidates, knownFailure)
}

// remainingCheck finds the failed check by ruling out the rest, since nothing in the output points at one.
func (r *run) remainingCheck(candidates []int, knownFailure bool) (int, bool) {
	var checks []int
	others := 0
	for _, i := range candidates {
		s := r.steps[i]
		switch {
		case r.exited && s.hidden() && !s.traits.has(listsFindings):
			// The line's exit status cannot be this step's.
		case s.isCheck():
			checks = append(checks, i)
		default:
			others++
		}
	}
	outputIsOfACheck := r.reportsFailure() || r.diagnostic.kind != ""
	switch {
	case len(checks) == 1 && (others == 0 || outputIsOfACheck):
		return checks[0], true
	case len(checks) > 1 && !knownFailure:
		return checks[0], true
	}
	return 0, false
}

// fitsKindOf reports whether the step is the kind of check that prints such a diagnostic.
func (d diagnostic) fitsKindOf(s step) bool {
	if d.kind == "" || !s.isCheck() {
		return false
	}
	if s.check.Kind == d.kind {
		return true
	}
	// Linters and tests compile too, and the first to do so stops the chain.
	compilesGo := !s.traits.has(listsFindings) && strings.Contains(d.text, ".go:")
	compilesRust := s.check.Kind == Lint && strings.HasPrefix(d.text, "error[E")
	return d.kind == Build && (compilesGo || compilesRust)
}

// names reports whether the diagnostic names the step's program or task.
func (d diagnostic) names(s step) bool {
	program := s.name()
	if containsAny(d.text, program+": ", ": "+program, "named "+program) {
		return true
	}
	return s.task != "" && strings.Contains(d.text, `"`+s.task+`"`)
}

// diagnosticShowsFailure reports whether the diagnostic alone shows that a hidden check failed.
func (r *run) diagnosticShowsFailure() bool {
	if r.diagnostic.kind != "" {
		return true
	}
	// A line that merely says "error" may come from another program, or from a test that provokes errors.
	runsOtherProgram := slices.ContainsFunc(r.steps, func(s step) bool {
		return !s.isCheck() && !s.filters && !s.isScaffolding()
	})
	if r.diagnostic.text == "" || runsOtherProgram {
		return false
	}
	ranTests := r.hasLineStarting("=== RUN", "--- PASS", "ok  \t", "PASS", "✓", "✔")
	return r.diagnostic.certainty == certain || !ranTests
}
