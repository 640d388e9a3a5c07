package redact

import (
	"path"
	"slices"
	"strings"
)

// pipedSecret masks what an echo prints, from i on, into a command that reads a secret.
func (c *scan) pipedSecret(i int) {
	printed, end := c.arguments(i)
	if !c.pipesToReader(end) {
		return
	}
	for _, v := range c.operands(printed) {
		line := strings.TrimSuffix(v.text, `\n`)
		isAnswer := len(line) < 3
		if !isAnswer && !hasPrefix(line, "%s") {
			c.maskGiven(value{text: line, end: v.start() + len(line)})
		}
	}
}

// pipesToReader reports whether a pipe starts at i that soon leads to a command that reads a secret.
func (c *scan) pipesToReader(i int) bool {
	const mostStages = 3
	for range mostStages {
		if !hasPrefix(c.text[i:], "|") || hasPrefix(c.text[i:], "||") {
			return false
		}
		var stage []argument
		stage, i = c.arguments(skip(c.text, i+1, func(b byte) bool { return b <= ' ' }))
		if readsSecret(stage) {
			return true
		}
	}
	return false
}

// hereStrings masks the word after <<<, and the first line after <<EOF, if the command reads a secret.
func (c *scan) hereStrings() {
	floor := 0
	c.each("<<", func(start, end int) int {
		commandStart := skipBackTo(floor, c.text, start, func(b byte) bool { return !oneOf(b, "\n;&|(`") })
		floor = end
		reader, stop := c.arguments(commandStart)
		_, commandEnd := c.arguments(end + prefixLen(c.text[end:], "<"))
		if stop != start || !readsSecret(reader) && !c.pipesToReader(commandEnd) {
			return end
		}
		if byteAt(c.text, end) == '<' {
			c.maskGiven(c.valueAt(skip(c.text, end+1, isBlank)))
			return end
		}
		lineStart := min(lineEnd(c.text, end)+1, len(c.text))
		floor = lineEnd(c.text, lineStart)
		c.maskGiven(value{text: c.text[lineStart:floor], end: floor})
		return floor
	})
}

func lineEnd(s string, i int) int { return skip(s, i, func(b byte) bool { return b != '\n' }) }

var (
	// textFilters take a word such as "login" as a pattern or a file.
	textFilters = []string{"grep", "egrep", "rg", "sed", "awk", "jq", "tee", "cat"}
	// secretReaders are programs and subcommands. Those that end in "passwd" count too.
	secretReaders = []string{
		"login", "signin", "unlock", "secret-tool", "su", "kinit", "cryptsetup", "ssh-add", "sshpass",
		"pass", "gopass", "ansible-vault",
	}
)

// readsSecret tells by a command's words that it takes a secret on its standard input.
func readsSecret(args []argument) bool {
	if len(args) == 0 || slices.Contains(textFilters, args[0].text) {
		return false
	}
	for i, arg := range args {
		next := ""
		if i+1 < len(args) {
			next = args[i+1].text
		}
		name := path.Base(arg.text)
		switch {
		case arg.isFlag():
			namesInput := containsAny(arg.text, "stdin", "-fd", "--with-", "=-") || next == "-" || hasSuffix(next, "stdin")
			if namesInput && mentionsSecret(arg.text) {
				return true
			}
		case name == "sudo" && hasShortFlag(args[i+1:min(i+5, len(args))], "S"), strings.Contains(arg.text, "sudo -S"),
			name == "sudo" && next == "--stdin":
			return true
		case slices.Contains(secretReaders, name), hasSuffix(name, "passwd"):
			return true
		case slices.Contains([]string{"secret", "secrets", "env"}, name) && slices.Contains(storingVerbs, next):
			return true
		}
	}
	return false
}
