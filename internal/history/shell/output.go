package shell

import (
	"slices"
	"strconv"
	"strings"

	"mull/internal/host/hosts"
	"mull/internal/text"
)

// endLength is how much is read at each end of a long output.
const endLength = 32 << 10

// output is what a command printed, without colours and the harness's framing.
type output struct {
	lines    []line
	trigrams trigrams
	// printed counts the lines, blank ones too.
	printed int
	// exit is the exit status, and 0 if the harness did not say.
	exit int
	// aborted is set if the command was refused, interrupted or left running.
	aborted bool
	// harmless is Command.Harmless.
	harmless func(line string) bool
}

type line struct {
	// text is without indentation and label.
	text string
	// label is the task that a runner credits the line to.
	label string
}

// harness has the lines that a host adds to what a command printed.
var harness = hosts.OutputPhrases()

// lateInitials start the harness's lines that may follow real output. Other lines skip the lists.
const lateInitials = "[<(CcIS"

// killedStatuses are those of deaths by SIGINT, SIGKILL and SIGTERM.
var killedStatuses = []int{130, 137, 143}

func readOutput(raw string) *output {
	if len(raw) > 2*endLength {
		head, tail := raw[:endLength], raw[len(raw)-endLength:]
		_, tail, _ = strings.Cut(tail, "\n")
		raw = head + "\n" + tail
	}
	o := &output{lines: make([]line, 0, strings.Count(raw, "\n")+1)}
	for printed := range strings.Lines(raw) {
		o.printed++
		l := readLine(printed)
		if l.text == "" {
			continue
		}
		if fromHarness := o.readHarnessLine(l.text); !fromHarness {
			o.add(l)
		}
	}
	if slices.Contains(killedStatuses, o.exit) {
		o.aborted = true
	}
	return o
}

// readHarnessLine takes note of a line that the harness added, and reports whether it is one.
func (o *output) readHarnessLine(s string) bool {
	isFirst := len(o.lines) == 0
	if !isFirst && !strings.ContainsRune(lateInitials, rune(s[0])) {
		return false
	}
	// Only "Command exited with code" comes after the output.
	mayGiveExit := isFirst && o.exit == 0 || strings.HasPrefix(s, "Command ")
	switch {
	case hasAnyPrefix(s, harness.Interruptions...), isFirst && hasAnyPrefix(s, harness.Refusals...):
		o.aborted = true
		return true
	case mayGiveExit && hasAnyPrefix(s, harness.ExitHeaders...):
		lastWord := s[strings.LastIndexByte(s, ' ')+1:]
		o.exit, _ = strconv.Atoi(lastWord)
		return true
	}
	return hasAnyPrefix(s, harness.Framing...) || isFirst && s == "Output:"
}

func (o *output) hasLineStarting(prefixes ...string) bool {
	return slices.ContainsFunc(o.lines, func(l line) bool { return hasAnyPrefix(l.text, prefixes...) })
}

func (o *output) add(l line) {
	o.lines = append(o.lines, l)
	o.trigrams.add(l.text)
}

func readLine(printed string) line {
	printed = strings.TrimSpace(printed)
	// A terminal shows only what follows a progress meter's last carriage return.
	if strings.Contains(printed, "\r") {
		printed = printed[strings.LastIndexByte(printed, '\r')+1:]
	}
	printed = printed[:min(len(printed), maxDiagnostic)]
	if strings.Contains(printed, "\x1b") {
		printed = strings.TrimSpace(withoutColours(printed))
	}
	label, message := cutLabel(printed)
	return line{text: strings.TrimSpace(message), label: label}
}

// withoutColours handles the common codes by hand, since some tools colour every word.
func withoutColours(s string) string {
	var plain strings.Builder
	for {
		before, code, found := strings.Cut(s, "\x1b[")
		plain.WriteString(before)
		if !found {
			break
		}
		code = strings.TrimLeft(code, "0123456789;?")
		s = code[min(1, len(code)):]
	}
	s = plain.String()
	if strings.Contains(s, "\x1b") {
		return text.Printable(s)
	}
	return s
}

// cutLabel removes the prefixes of parallel runners: "[lint] ", "web:test: " and "apps/web test: ".
func cutLabel(s string) (label, message string) {
	word, after, _ := strings.Cut(s, " ")
	if len(word) < len("[a]") {
		return "", s
	}
	switch {
	case word[0] == '[' && word[len(word)-1] == ']':
		label = word[1 : len(word)-1]
		if label == strings.ToLower(label) && !set("warn error info debug").has(label) {
			return label, after
		}
	case word[len(word)-1] == ':' && !strings.Contains(word, "."):
		_, task, found := strings.Cut(word[:len(word)-1], ":")
		if found && taskKind("", task) != "" {
			return task, after
		}
	case hasAnyPrefix(word, "apps/", "packages/"):
		task, message, found := strings.Cut(after, ": ")
		if found && !strings.Contains(task, " ") && !strings.Contains(word, ":") {
			return task, message
		}
	}
	return "", s
}

// announced returns the task whose start a runner reports on this line.
func (l line) announced() (task string, ok bool) {
	if strings.HasPrefix(l.text, "$ ") {
		return l.label, true
	}
	after, ok := strings.CutPrefix(l.text, "> ")
	if ok {
		// npm and pnpm write "> name@1.0.0 task", and then the script after another "> ".
		if project, tail, _ := strings.Cut(after, " "); strings.Contains(project, "@") {
			task, _, _ = strings.Cut(tail, " ")
		}
	}
	return task, ok
}

var chatter = []string{
	"go: downloading", "Done in ", "Finished in ", "yarn run ", "npm warn", "npm notice", "real\t", "user\t", "sys\t",
}

// isChatter reports whether a line may appear although a silent check passed.
func (l line) isChatter() bool {
	_, announces := l.announced()
	return announces || hasAnyPrefix(l.text, chatter...)
}
