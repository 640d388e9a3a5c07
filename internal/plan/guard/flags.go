package guard

import (
	"fmt"
	"slices"
	"strings"
)

// flags lists all that a program may be given, with spaces between. Any other flag is refused.
type flags struct {
	switches string
	// valued take one value, and paired take two.
	valued, paired string
	// numbers lets a count stand as a flag, as in -5.
	numbers bool
}

type flag struct{ name, value string }

// arguments is a command line that has been taken apart.
type arguments struct {
	flags    []flag
	operands []string
}

// values returns what the flags with any of these names were given, in order.
func (a arguments) values(names string) []string {
	var values []string
	for _, given := range a.flags {
		if isAmong(given.name, names) {
			values = append(values, given.value)
		}
	}
	return values
}

func (a arguments) has(names string) bool { return len(a.values(names)) > 0 }

func isAmong(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "-" && arg != "--" }

func refusedFlag(program, flag string) error {
	return fmt.Errorf("%s %s is not allowed here", program, flag)
}

// countFlag is the name under which a flag such as -5 is listed.
const countFlag = "-NUMBER"

// parse reads arguments as getopt does, but takes no shortened names.
func (f flags) parse(program string, args []string) (arguments, error) {
	var parsed arguments
	for rest := slices.Clone(args); len(rest) > 0; {
		arg := rest[0]
		rest = rest[1:]
		if arg == "--" {
			parsed.operands = append(parsed.operands, rest...)
			break
		}
		if !isFlag(arg) {
			parsed.operands = append(parsed.operands, arg)
			continue
		}
		name, value, hasValue := strings.Cut(arg, "=")
		isShort := !strings.HasPrefix(arg, "--")
		if isShort {
			name, value, hasValue = arg[:2], arg[2:], len(arg) > 2
		}
		switch {
		case f.numbers && strings.Trim(arg[1:], "0123456789") == "":
			name = countFlag
		case isAmong(name, f.switches) && isShort && hasValue && value[0] != '-':
			// The other letters are flags too.
			rest = slices.Insert(rest, 0, "-"+value)
		case isAmong(name, f.switches) && (!isShort || !hasValue):
		case isAmong(name, f.valued) && hasValue:
		case isAmong(name, f.valued) && len(rest) >= 1:
			value, rest = rest[0], rest[1:]
		case isAmong(name, f.paired) && !hasValue && len(rest) >= 2:
			value, rest = rest[1], rest[2:]
		default:
			return parsed, refusedFlag(program, name)
		}
		parsed.flags = append(parsed.flags, flag{name: name, value: value})
	}
	return parsed, nil
}

// allBut is for a program that only reads, unless it is given one of a few flags.
// Those write, run another program, or reach files that the command line does not name.
type allBut struct{ letters, long string }

func (p allBut) check(c command) error {
	if at := slices.IndexFunc(c.args, p.refuses); at >= 0 {
		return refusedFlag(c.name, c.args[at])
	}
	return c.checkAnyPaths(c.args)
}

func (p allBut) refuses(arg string) bool {
	long, isLong := strings.CutPrefix(arg, "--")
	if !isLong {
		return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg[1:], p.letters)
	}
	name, _, _ := strings.Cut(long, "=")
	// Programs accept any unambiguous start of a long flag.
	isMeant := func(flag string) bool { return strings.HasPrefix(flag, name) }
	return name != "" && slices.ContainsFunc(strings.Fields(p.long), isMeant)
}
