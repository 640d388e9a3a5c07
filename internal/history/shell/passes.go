package shell

import (
	"slices"
	"strings"
)

// findPasses marks the steps that the exit status or the output shows to have passed.
func (r *run) findPasses(exitFailed bool) {
	for i, s := range r.steps {
		exitShowsPass := !exitFailed && !s.hidden() && !s.optional
		if exitShowsPass || r.showsPass(i) {
			r.pass(i)
		}
		if s.task != "" && slices.Contains(r.announced, s.task) {
			r.passBefore(i)
		}
	}
}

// succeeded reports whether the output has a summary of success for the kind, and none of failure.
func (r *run) succeeded(kind Kind) bool {
	if slices.Contains(r.failures, kind) || kind == r.diagnostic.kind {
		return false
	}
	if slices.Contains(r.successes, kind) {
		return true
	}
	// A summary that any program may print counts only if nothing speaks against it.
	return slices.Contains(r.successes, "") && !r.reportsFailure() && r.diagnostic.certainty < certain
}

// showsPass reports whether the output shows that a step passed.
func (r *run) showsPass(i int) bool {
	s := r.steps[i]
	if s.name() == "echo" {
		return len(s.words) == 2 && !s.optional && slices.Contains(r.lines, line{text: s.words[1]})
	}
	if status, ok := r.echoedStatus(i); ok {
		return status == "0"
	}
	if !r.isCheckInFullView(s) || !r.succeeded(s.check.Kind) || r.isNamedByRunner(s) {
		return false
	}
	somethingFailed := r.exited || len(r.runnerReports) > 0 || slices.Contains(r.failures, "")
	return !somethingFailed || r.passedBesideFailure(i)
}

// passedBesideFailure reports whether a summary of success clears a check although something failed.
// It does only if no other check can have printed it, and another step can have been the one that failed.
func (r *run) passedBesideFailure(i int) bool {
	s := r.steps[i]
	sameKind, others := 0, 0
	for _, other := range r.steps {
		if other.check.Kind == s.check.Kind {
			sameKind++
		} else if !other.isScaffolding() && !other.filters {
			others++
		}
	}
	ownsSummary := sameKind == 1 && slices.Contains(r.successes, s.check.Kind)
	setsExitStatus := !s.hidden() && i == len(r.steps)-1
	return ownsSummary && others > 0 && !setsExitStatus
}

// echoedStatus reads the number that `check; echo "exit: $?"` printed.
func (r *run) echoedStatus(i int) (status string, ok bool) {
	if i+1 == len(r.steps) || r.steps[i].masked || r.steps[i].filters || r.steps[i+1].name() != "echo" {
		return "", false
	}
	echoed := strings.Join(r.steps[i+1].words[1:], " ")
	before, after, ok := strings.Cut(echoed, "$?")
	if !ok {
		return "", false
	}
	for _, l := range slices.Backward(r.lines) {
		tail, starts := strings.CutPrefix(l.text, before)
		number := strings.TrimSuffix(tail, after)
		if starts && isNumber(number) {
			return number, true
		}
	}
	return "", false
}

// isCheckInFullView reports whether the step is a check whose failure would show in the output.
func (r *run) isCheckInFullView(s step) bool {
	cutByHead := s.headOnly > 0 && r.printed >= s.headOnly
	return s.isCheck() && !s.partial && !cutByHead
}

// passSilentChecks passes the hidden checks that would have printed something had they failed.
func (r *run) passSilentChecks() {
	if r.diagnostic.text != "" || r.reportsFailure() {
		return
	}
	quiet := !slices.ContainsFunc(r.lines, func(l line) bool { return !l.isChatter() })
	for i, s := range r.steps {
		if !r.isCheckInFullView(s) || s.optional || r.outcomes[i] != unknown {
			continue
		}
		// Most test runners say so when they pass, so their silence shows nothing.
		silenceIsPass := s.traits.has(silent) || s.check.Kind != Test
		if quiet && silenceIsPass || r.outputIsOfOthers(i) {
			r.pass(i)
		}
	}
}

// outputIsOfOthers reports whether a silent check can be taken to have printed none of the output.
func (r *run) outputIsOfOthers(i int) bool {
	traits := r.steps[i].traits
	if !traits.has(silent) || traits.has(listsFindings) {
		return false
	}
	for j, s := range r.steps {
		prints := !s.isScaffolding() || s.name() == "echo"
		if j != i && !s.filters && prints {
			return r.guess() == ""
		}
	}
	return false
}
