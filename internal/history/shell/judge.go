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

// trial weighs one run's output against the steps of its line.
type trial struct {
	*output
	steps    []step
	outcomes []outcome
	exited   bool // a step's failure became the line's exit status

	diagnostic           diagnostic
	failures, successes  []Kind
	lastWords, announced []string // of task runners
}

// Judge tells how a run went. hiddenFailure says that the harness itself saw a pipe hide a failure.
func (c Command) Judge(output string, exitFailed, hiddenFailure bool) Verdict {
	t := trial{output: readOutput(output), steps: c.steps, outcomes: make([]outcome, len(c.steps))}
	if t.aborted {
		return Verdict{}
	}
	if exitFailed || hiddenFailure || c.NeedsOutput() {
		t.readEvidence()
	}
	t.exited = exitFailed && !t.exitIsAnswer()
	for i, s := range t.steps {
		if !exitFailed && !s.hidden() && !s.optional || t.showsPass(i) {
			t.pass(i)
		}
		if s.task != "" && slices.Contains(t.announced, s.task) {
			t.passBefore(i)
		}
	}
	known := t.exited || hiddenFailure
	blamed := t.blame(known)
	if !known && !blamed {
		t.passSilent()
	}

	verdict := Verdict{Failure: known || blamed}
	for i, s := range t.steps {
		// Of two runs of one check, the later counts.
		superseded := slices.ContainsFunc(t.steps[i+1:], func(later step) bool { return later.check.equal(s.check) })
		switch {
		case !s.isCheck():
		case t.outcomes[i] == failed:
			verdict.Failed = appendCheck(verdict.Failed, s.check)
		case t.outcomes[i] == passed && !superseded && !slices.ContainsFunc(verdict.Failed, s.check.equal):
			verdict.Passed = append(verdict.Passed, s.check)
		}
	}
	if verdict.Failure {
		verdict.Diagnostic = tidy(t.explain())
	}
	return verdict
}

func (t *trial) readEvidence() {
	t.diagnostic = t.diagnose()
	t.failures, t.successes = t.kinds(failureSummaries()), t.kinds(successSummaries())
	signs := t.possible(runnerFailures())
	for _, l := range t.lines {
		if task, _ := l.announced(); task != "" {
			t.announced = append(t.announced, task)
		}
		if len(t.lastWords) < reach && fitsAny(signs, l.text) {
			t.lastWords = append(t.lastWords, "["+l.label+"] "+l.text)
		}
	}
}

func (t *trial) explain() string {
	if t.diagnostic.certainty < found && t.testsFailed() && t.ranGoTests() {
		return t.goTestComplaint()
	}
	if t.diagnostic.text != "" {
		return t.diagnostic.text
	}
	guess := t.guess()
	// All that a lone program says as it fails is its reason.
	if guess == "" && len(t.lines) == 1 && len(t.steps) == 1 && !t.steps[0].isCheck() && !isBoilerplate(t.lines[0].text) && !isCode(t.lines, 0) {
		return t.lines[0].text
	}
	return guess
}

// testsFailed reports whether a test is among the failed steps.
func (t *trial) testsFailed() bool {
	for i, s := range t.steps {
		if s.check.Kind == Test && t.outcomes[i] == failed {
			return true
		}
	}
	return false
}

// exitIsAnswer reports whether the exit status is that of a grep or the like, which had nothing to complain of.
func (t *trial) exitIsAnswer() bool {
	asked := false
	for _, s := range t.steps {
		switch {
		case s.hidden():
		case s.answers():
			complaint := s.name() + ": "
			if slices.ContainsFunc(t.lines, func(l line) bool { return hasAnyPrefix(l.text, complaint, "fatal: ", "usage: ") }) {
				return false
			}
			asked = true
		case s.isScaffolding() && !strings.Contains(t.diagnostic.text, s.name()+":"):
		case t.diagnostic.text != "" || len(t.failures) > 0 || len(t.lastWords) > 0 || s.isCheck() && !t.succeeded(s.check.Kind):
			return false
		}
	}
	return asked && t.exit < 126
}

// pass records a pass, which shows that the steps before it in its chain passed too.
func (t *trial) pass(i int) {
	t.outcomes[i] = passed
	t.passBefore(i)
}

func (t *trial) passBefore(i int) {
	for j, s := range t.steps[:i] {
		if s.chain == t.steps[i].chain && !s.masked && !s.optional && t.outcomes[j] == unknown {
			t.outcomes[j] = passed
		}
	}
}

// succeeded reports whether the output has a summary of success for the kind, and none of failure.
func (t *trial) succeeded(kind Kind) bool {
	if slices.Contains(t.failures, kind) || kind == t.diagnostic.kind {
		return false
	}
	return slices.Contains(t.successes, kind) ||
		slices.Contains(t.successes, "") && len(t.failures)+len(t.lastWords) == 0 && t.diagnostic.certainty < found
}

// showsPass reports whether the output shows that a step passed.
func (t *trial) showsPass(i int) bool {
	s := t.steps[i]
	if s.name() == "echo" {
		return len(s.words) == 2 && !s.optional && slices.Contains(t.lines, line{text: s.words[1]})
	}
	if status, ok := t.echoedStatus(i); ok {
		return status == "0"
	}
	if !s.isCheck() || s.partial || t.isCut(s) || !t.succeeded(s.check.Kind) || t.isNamed(s) {
		return false
	}
	// With a failure about, a summary clears a check only if another step can take the blame
	// and no other check can have printed it.
	if t.exited || len(t.lastWords) > 0 || slices.Contains(t.failures, "") {
		twins, others := 0, 0
		for _, other := range t.steps {
			if other.check.Kind == s.check.Kind {
				twins++
			} else if !other.isScaffolding() && !other.filters {
				others++
			}
		}
		return twins == 1 && others > 0 && slices.Contains(t.successes, s.check.Kind) && (s.hidden() || i < len(t.steps)-1)
	}
	return true
}

// echoedStatus reads the number that `check; echo "exit: $?"` printed.
func (t *trial) echoedStatus(i int) (status string, ok bool) {
	if i+1 == len(t.steps) || t.steps[i].masked || t.steps[i].filters || t.steps[i+1].name() != "echo" {
		return "", false
	}
	before, after, ok := strings.Cut(strings.Join(t.steps[i+1].words[1:], " "), "$?")
	if ok {
		for _, l := range slices.Backward(t.lines) {
			if status, ok = strings.CutPrefix(l.text, before); ok && isNumber(strings.TrimSuffix(status, after)) {
				return strings.TrimSuffix(status, after), true
			}
		}
	}
	return "", false
}

func (t *trial) isCut(s step) bool { return s.headOnly > 0 && t.printed >= s.headOnly }

// passSilent passes the hidden checks that would have printed something had they failed.
func (t *trial) passSilent() {
	if t.diagnostic.text != "" || len(t.failures)+len(t.lastWords) > 0 {
		return
	}
	quiet := !slices.ContainsFunc(t.lines, func(l line) bool { return !l.isChatter() })
	for i, s := range t.steps {
		if !s.isCheck() || s.partial || s.optional || t.isCut(s) || t.outcomes[i] != unknown {
			continue
		}
		isSilent := s.trait&silent != 0
		if quiet && (isSilent || s.check.Kind != Test) || isSilent && s.trait&lists == 0 && t.othersPrint(i) && t.guess() == "" {
			t.pass(i)
		}
	}
}

// othersPrint reports whether output may come from another step than the given one.
func (t *trial) othersPrint(i int) bool {
	for j, s := range t.steps {
		if j != i && !s.filters && (!s.isScaffolding() || s.name() == "echo") {
			return true
		}
	}
	return false
}
