package redact

import "strings"

// argument is a word of a command line as it is written, with any quotes.
type argument struct {
	text  string
	start int
}

func (a argument) isFlag() bool { return strings.HasPrefix(a.text, "-") }

// arguments reads the words of a command from i on, and returns where the command ends. It is no shell
// parser, since the command may stand in a sentence, in JSON or in the quotes of another command.
func (c *scan) arguments(i int) (args []argument, end int) {
	const mostArguments = 64
	for len(args) < mostArguments {
		i = skip(c.text, i, isBlank)
		if n := prefixLen(c.text[i:], "\\\n", "\\\r\n", `\\\n`); n > 0 {
			i += n
			continue
		}
		end := argumentEnd(c.text, i)
		if end == i {
			break
		}
		args = append(args, argument{text: c.text[i:end], start: i})
		i = end
	}
	return args, i
}

func argumentEnd(s string, i int) int {
	for i < len(s) && s[i] > ' ' && !oneOf(s[i], "|;") && !hasPrefix(s[i:], "&&", "<<") && !escapedBreak(s, i) {
		switch inside, closer := quotedAt(s, i); {
		case closer != "":
			i += len(closer) + len(inside) + len(closer)
		case isQuote(s[i]), s[i] == '\\' && (byteAt(s, i+1) < ' ' || isQuote(s[i+1])):
			return i
		default:
			i++
		}
	}
	return i
}

// quotedAt returns the string that opens at i, and its closing quote, which is "" if there is none.
func quotedAt(s string, i int) (inside, closer string) {
	if !isQuote(byteAt(s, i+prefixLen(s[i:], `\`))) {
		return "", ""
	}
	v := readValue(s, i)
	if !v.quoted {
		return "", ""
	}
	return v.text, s[i:v.start()]
}

// valueAt reads the value that starts in an argument, without what ends the command.
func (c *scan) valueAt(start int) value {
	v := readValue(c.text, start)
	if v.quoted {
		return v
	}
	return v.trimmed(literal, 0)
}

// flagValues returns the values of these flags, whether written -p x, -px, -sp x, --flag x or --flag=x.
func (c *scan) flagValues(args []argument, flags ...string) (values []value) {
	for i, arg := range args {
		if !arg.isFlag() {
			continue
		}
		for _, flag := range flags {
			isShort := len(flag) == 2
			rest, starts := strings.CutPrefix(arg.text, flag)
			endsCluster := isShort && len(arg.text) <= 5 && all(arg.text[1:], isLetter) && hasSuffix(arg.text, flag[1:])
			switch {
			case starts && hasPrefix(rest, "="):
				values = append(values, c.valueAt(arg.start+len(flag)+1))
			case starts && isShort && rest != "":
				values = append(values, c.valueAt(arg.start+len(flag)))
			case (arg.text == flag || endsCluster) && i+1 < len(args) && !args[i+1].isFlag():
				values = append(values, c.valueAt(args[i+1].start))
			}
		}
	}
	return values
}

// operands returns the arguments that are no flags.
func (c *scan) operands(args []argument) (values []value) {
	for _, arg := range args {
		if !arg.isFlag() && !strings.ContainsAny(arg.text[:min(2, len(arg.text))], "<>") {
			values = append(values, c.valueAt(arg.start))
		}
	}
	return values
}

// maskGiven masks values that stand where a command takes a secret.
func (c *scan) maskGiven(values ...value) {
	for _, v := range values {
		if !isPlaceholder(v.text) && !isOrdinaryWord(v.text) && !isPortMapping(v.text) {
			c.mask(v.start(), v.end)
		}
	}
}

// maskAfter is maskGiven for what follows a user or a name, as in user:password.
func (c *scan) maskAfter(separator string, values ...value) {
	for _, v := range values {
		_, rest, found := strings.Cut(v.text, separator)
		if found && rest == "" && !v.quoted {
			c.maskGiven(c.valueAt(v.end)) // Only the secret is in quotes.
		}
		c.maskGiven(value{text: rest, end: v.end})
	}
}

func isPortMapping(s string) bool {
	return strings.Contains(s, ":") && all(s, func(b byte) bool { return isDigit(b) || b == ':' || b == '.' })
}
