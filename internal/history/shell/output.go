package shell

import (
	"slices"
	"strconv"
	"strings"

	"mull/internal/text"
)

// edge is how much is read at each end of a long output.
const edge = 32 << 10

// output is what a command printed, without colours and the harness's framing.
type output struct {
	lines   []line
	runs    trigrams
	printed int  // lines, blank ones too
	exit    int  // 0 if the harness did not say
	aborted bool // the command was refused, interrupted or left running
}

type line struct {
	text  string // without indentation and label
	label string // the task that a runner credits it to
}

var (
	exitHeaders = []string{"Exit code ", "Exit code: ", "Error: Exit code ", "Process exited with code ", "Command exited with code "}
	// framing is what a harness adds to a command's output.
	framing = []string{
		"Wall time:", "Chunk ID:", "Original token count:", "Total output lines:", "Shell cwd was reset",
		"(no output)", "(No content)", "(Bash completed with no output)", "<sandbox_violations>", "</sandbox_violations>",
	}
	// refusals stand in place of any output.
	refusals = []string{
		"<tool_use_error>", "Sibling tool call errored", "The user doesn't want to", "User rejected", "Permission to use ",
		"Permission for this ", "Claude requested permissions", "This command requires approval", "This Bash command contains",
		"PreToolUse:", "Hook PreToolUse", "Blocked by hook", "Blocked:", "BLOCKED:", "Tool permission request failed",
		"Command running in background", "Command was manually backgrounded", "Process running with session ID",
		"exec command rejected", "aborted by user", "failed in sandbox", "sandbox-exec:", "Cancelled:",
	}
	// interruptions may follow some output.
	interruptions = []string{"[Request interrupted", "Command timed out", "command timed out", "Command aborted", "<error>Command was aborted", "Interrupted by user"}
)

// lateInitials start the harness's lines that may follow real output. Other lines skip the lists.
const lateInitials = "[<(CcIS"

func readOutput(raw string) *output {
	if len(raw) > 2*edge {
		head, tail := raw[:edge], raw[len(raw)-edge:]
		_, tail, _ = strings.Cut(tail, "\n")
		raw = head + "\n" + tail
	}
	o := &output{lines: make([]line, 0, strings.Count(raw, "\n")+1)}
	for printed := range strings.Lines(raw) {
		l := readLine(printed)
		o.printed++
		switch {
		case l.text == "":
		case len(o.lines) > 0 && !strings.ContainsRune(lateInitials, rune(l.text[0])):
			o.add(l)
		case hasAnyPrefix(l.text, interruptions...), len(o.lines) == 0 && hasAnyPrefix(l.text, refusals...):
			o.aborted = true
		case hasAnyPrefix(l.text, exitHeaders...) && (len(o.lines) == 0 && o.exit == 0 || l.text[0] == 'C'):
			o.exit, _ = strconv.Atoi(l.text[strings.LastIndexByte(l.text, ' ')+1:])
		case hasAnyPrefix(l.text, framing...), len(o.lines) == 0 && l.text == "Output:":
		default:
			o.add(l)
		}
	}
	// These are deaths by SIGINT, SIGKILL and SIGTERM.
	o.aborted = o.aborted || slices.Contains([]int{130, 137, 143}, o.exit)
	return o
}

func (o *output) add(l line) {
	o.lines = append(o.lines, l)
	o.runs.add(l.text)
}

func readLine(printed string) line {
	printed = strings.TrimSpace(printed)
	// A terminal shows only what follows a progress meter's last carriage return.
	if strings.IndexByte(printed, '\r') >= 0 {
		printed = printed[strings.LastIndexByte(printed, '\r')+1:]
	}
	printed = printed[:min(len(printed), maxDiagnostic)]
	if strings.IndexByte(printed, '\x1b') >= 0 {
		printed = strings.TrimSpace(withoutColours(printed))
	}
	label, message := cutLabel(printed)
	return line{strings.TrimSpace(message), label}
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
	if s = plain.String(); strings.Contains(s, "\x1b") {
		return text.Printable(s)
	}
	return s
}

// cutLabel removes the prefixes of parallel runners: "[lint] ", "web:test: " and "apps/web test: ".
func cutLabel(s string) (label, message string) {
	word, after, _ := strings.Cut(s, " ")
	switch {
	case len(word) < 3:
	case word[0] == '[' && word[len(word)-1] == ']':
		if label = word[1 : len(word)-1]; label == strings.ToLower(label) && !set("warn error info debug").has(label) {
			return label, after
		}
	case word[len(word)-1] == ':' && !strings.Contains(word, "."):
		if _, task, found := strings.Cut(word[:len(word)-1], ":"); found && taskKind("", task) != "" {
			return task, after
		}
	case hasAnyPrefix(word, "apps/", "packages/"):
		if task, message, found := strings.Cut(after, ": "); found && !strings.Contains(task, " ") && !strings.Contains(word, ":") {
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

// isChatter reports whether a line may appear although a silent check passed.
func (l line) isChatter() bool {
	_, announces := l.announced()
	return announces || hasAnyPrefix(l.text, "go: downloading", "Done in ", "Finished in ", "yarn run ", "npm warn", "npm notice", "real\t", "user\t", "sys\t")
}
