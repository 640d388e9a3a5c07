package redact

import "strings"

// passwordFlag names the flags that carry a password only for a certain program.
type passwordFlag struct {
	program string
	flags   []string
	// attached is set if the password follows the flag directly. After a space comes something else.
	attached bool
	// withUser is set if the value is user:password.
	withUser bool
	// onlyFirst is set for a program that runs another, whose flags mean something else.
	onlyFirst bool
}

var passwordFlags = []passwordFlag{
	{program: "curl ", flags: []string{" -u", " --user", " --proxy-user", " -su"}, withUser: true},
	{program: "mysql", flags: []string{" -p"}, attached: true},
	{program: "mariadb", flags: []string{" -p"}, attached: true},
	{program: "sshpass", flags: []string{" -p"}, onlyFirst: true},
	{program: "redis-cli", flags: []string{" -a"}},
	{program: "mongosh", flags: []string{" -p"}},
	{program: "docker login", flags: []string{" -p"}},
	{program: "podman login", flags: []string{" -p"}},
	{program: "sqlcmd", flags: []string{" -P"}},
}

// commandFlags masks the passwords on command lines.
func (c *scan) commandFlags() {
	for _, command := range passwordFlags {
		c.each(command.program, func(_, end int) int {
			// The last byte of the program's name may be the space that starts a flag.
			return c.flagsOf(command, end-1)
		})
	}
}

// flagsOf reads from i to the end of the command, and returns where it stopped.
func (c *scan) flagsOf(command passwordFlag, i int) int {
	for ; i < len(c.text) && !endsCommand(c.text, i); i++ {
		flagEnd := i + prefixLen(c.text[i:], command.flags...)
		next := byteAt(c.text, flagEnd)
		if flagEnd == i || next == '-' || (command.attached && next == ' ') {
			continue
		}
		v := readValue(c.text, skip(c.text, flagEnd, func(b byte) bool { return b == ' ' || b == '=' }))
		if command.withUser {
			_, v.text, _ = strings.Cut(v.text, ":")
		}
		if !isPlaceholder(v.text) && !isPortMapping(v.text) {
			c.mask(v.start(), v.end)
		}
		i = v.end - 1
		if command.onlyFirst {
			break
		}
	}
	return i
}

func endsCommand(s string, i int) bool {
	if s[i] == '\n' {
		return s[i-1] != '\\'
	}
	return hasPrefix(s[i:], " | ", " && ", " || ")
}

func isPortMapping(s string) bool {
	return strings.Contains(s, ":") && all(s, func(b byte) bool { return isDigit(b) || b == ':' || b == '.' })
}
