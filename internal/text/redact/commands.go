package redact

import "strings"

// passwordFlags are the short flags that carry a password only for certain programs.
var passwordFlags = []struct {
	program  string
	flags    []string
	attached bool // with a space, what follows is something else
	pair     bool // the value is user:password
}{
	{program: "curl ", flags: []string{" -u", " --user", " --proxy-user", " -su"}, pair: true},
	{program: "mysql", flags: []string{" -p"}, attached: true},
	{program: "mariadb", flags: []string{" -p"}, attached: true},
	{program: "sshpass", flags: []string{" -p"}},
	{program: "redis-cli", flags: []string{" -a"}},
	{program: "mongosh", flags: []string{" -p"}},
	{program: "docker login", flags: []string{" -p"}},
	{program: "podman login", flags: []string{" -p"}},
	{program: "sqlcmd", flags: []string{" -P"}},
}

func (c *scan) commandFlags() {
	for _, command := range passwordFlags {
		c.each(command.program, func(_, end int) int {
			i := end - 1
			for ; i < len(c.text) && !endsCommand(c.text, i); i++ {
				n := prefixLen(c.text[i:], command.flags...)
				next := byteAt(c.text, i+n)
				if n == 0 || next == '-' || command.attached && next == ' ' {
					continue
				}
				v := readValue(c.text, skip(c.text, i+n, func(b byte) bool { return b == ' ' || b == '=' }))
				if command.pair {
					user, _, _ := strings.Cut(v.text, ":")
					v.text = strings.TrimPrefix(v.text[len(user):], ":")
				}
				if !isPlaceholder(v.text) && !isPortMapping(v.text) {
					c.mask(v.end-len(v.text), v.end)
				}
				if i = v.end - 1; command.program == "sshpass" {
					break // a later -p is the port of the command that it runs
				}
			}
			return i
		})
	}
}

func endsCommand(s string, i int) bool {
	return s[i] == '\n' && s[i-1] != '\\' || hasPrefix(s[i:], " | ", " && ", " || ")
}

func isPortMapping(s string) bool {
	return strings.Contains(s, ":") && all(s, func(b byte) bool { return isDigit(b) || b == ':' || b == '.' })
}
