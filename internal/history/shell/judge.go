package shell

import (
	"slices"
	"strings"
)

// Verdict is how a run went. A check in neither list did not run, or nothing shows how it went.
type Verdict struct {
	Passed, Failed []Check
	// Failure is set if the command really failed, hidden or not. An exit status that
	// is an answer, an interruption and a harness's refusal are no failures.
	Failure bool
	// Diagnostic is the first specific error line, if any. It may hold secrets.
	Diagnostic string
}

type outcome uint8

const (
	unknown outcome = iota
	passed
	failed
)

// run is one run of a command line: its output, its steps, and what has been worked out about each step.
type run struct {
	*output
	steps    []step
	outcomes []outcome
	// exited is set if a step's failure became the line's exit status.
	exited bool

	diagnostic diagnostic
	// failures and successes are the kinds of check that the output has a summary for. "" is one of any kind.
	failures, successes []Kind
	// runnerReports are the lines in which a task runner reports a failure, each after its label in brackets.
	runnerReports []string
	// announced are the tasks that a task runner said it was starting.
	announced []string
}

// Judge tells how a run went. hiddenFailure says that the harness itself saw a pipe hide a failure.
func (c Command) Judge(output string, exitFailed, hiddenFailure bool) Verdict {
	r := run{output: readOutput(output), steps: c.steps, outcomes: make([]outcome, len(c.steps))}
	r.harmless = c.Harmless
	if r.aborted {
		return Verdict{}
	}
	if exitFailed || hiddenFailure || c.NeedsOutput() {
		r.readEvidence()
	}
	r.exited = exitFailed && !r.exitIsAnswer()
	r.findPasses(exitFailed)

	knownFailure := r.exited || hiddenFailure
	foundFailure := r.findFailures(knownFailure)
	verdict := Verdict{Failure: knownFailure || foundFailure}
	if verdict.Failure {
		verdict.Diagnostic = tidy(r.explain())
	} else {
		r.passSilentChecks()
	}
	verdict.Passed, verdict.Failed = r.checksByOutcome()
	return verdict
}

func (r *run) readEvidence() {
	const mostReports = 60
	r.diagnostic = r.diagnose()
	r.failures = r.kinds(failureSummaries())
	r.successes = r.kinds(successSummaries())
	r.readTally()
	signs := r.possible(runnerFailures())
	for _, l := range r.lines {
		if task, _ := l.announced(); task != "" {
			r.announced = append(r.announced, task)
		}
		if len(r.runnerReports) < mostReports && fitsAny(signs, l.text) {
			r.runnerReports = append(r.runnerReports, "["+l.label+"] "+l.text)
		}
	}
}

// reportsFailure reports whether a summary or a task runner says that something failed.
func (r *run) reportsFailure() bool { return len(r.failures) > 0 || len(r.runnerReports) > 0 }

func (r *run) checksByOutcome() (passes, failures []Check) {
	for i, s := range r.steps {
		if !s.isCheck() {
			continue
		}
		// Of two runs of one check, the later counts.
		runsAgain := slices.ContainsFunc(r.steps[i+1:], func(later step) bool { return later.check.equal(s.check) })
		switch {
		case r.outcomes[i] == failed:
			failures = appendCheck(failures, s.check)
		case r.outcomes[i] == passed && !runsAgain && !slices.ContainsFunc(failures, s.check.equal):
			passes = append(passes, s.check)
		}
	}
	return passes, failures
}

// explain returns the line that best says why the run failed.
func (r *run) explain() string {
	if r.diagnostic.certainty < certain && r.hasFailed(Test) && r.ranGoTests() {
		return r.goTestComplaint()
	}
	if r.diagnostic.text != "" {
		return r.diagnostic.text
	}
	if guess := r.guess(); guess != "" {
		return guess
	}
	// If a lone program prints one line as it fails, that line is its reason.
	loneProgram := len(r.steps) == 1 && !r.steps[0].isCheck()
	if loneProgram && len(r.lines) == 1 && !isBoilerplate(r.lines[0].text) && !isCode(r.lines, 0) {
		return r.lines[0].text
	}
	return ""
}

// hasFailed reports whether a check of the kind is among the failed steps.
func (r *run) hasFailed(kind Kind) bool {
	for i, s := range r.steps {
		if s.check.Kind == kind && r.outcomes[i] == failed {
			return true
		}
	}
	return false
}

// exitIsAnswer reports whether the exit status is that of a grep or the like, which had nothing to complain of.
func (r *run) exitIsAnswer() bool {
	// From this status on, it is the shell that says that a program could not run or was killed.
	const firstShellStatus = 126
	asked := false
	for _, s := range r.steps {
		if s.hidden() {
			continue
		}
		if s.answers() {
			if r.hasLineStarting(s.name()+": ", "fatal: ", "usage: ") {
				return false
			}
			asked = true
		} else if r.mayHaveSetExit(s) {
			return false
		}
	}
	return asked && r.exit < firstShellStatus
}

// mayHaveSetExit reports whether the output leaves room for the step to have failed.
func (r *run) mayHaveSetExit(s step) bool {
	if s.isScaffolding() && !strings.Contains(r.diagnostic.text, s.name()+":") {
		return false
	}
	unprovenCheck := s.isCheck() && !r.succeeded(s.check.Kind)
	return unprovenCheck || r.diagnostic.text != "" || r.reportsFailure()
}

// pass records a pass, which shows that the steps before it in its chain passed too.
func (r *run) pass(i int) {
	r.outcomes[i] = passed
	r.passBefore(i)
}

// fail records a failure. The step ran, so those before it in its chain passed.
func (r *run) fail(i int) {
	r.outcomes[i] = failed
	r.passBefore(i)
}

func (r *run) passBefore(i int) {
	for j, s := range r.steps[:i] {
		if s.chain == r.steps[i].chain && !s.masked && !s.optional && r.outcomes[j] == unknown {
			r.outcomes[j] = passed
		}
	}
}
