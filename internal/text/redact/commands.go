package redact

import (
	"slices"
	"strings"
)

// commandLines masks the arguments that are secrets only to a certain command.
// A flag whose own name says so, such as --password, is left to namedValues.
func (c *scan) commandLines() {
	for start := 0; start < len(c.text); {
		end := skip(c.lower, start, isWord)
		after := end + prefixLen(c.lower[end:], ".exe")
		if isBlank(byteAt(c.text, after)) {
			c.command(c.lower[start:end], after)
		}
		start = after + 1
	}
}

// command looks at what follows a word, if that is a program or a subcommand that takes a secret.
func (c *scan) command(word string, end int) {
	args := func() []argument {
		args, _ := c.arguments(end)
		return args
	}
	given := func(flags ...string) []value { return c.flagValues(args(), flags...) }

	switch word {
	case "echo", "printf", "yes", "write-output":
		c.pipedSecret(end)
	case "-u", "--user", "--username":
		c.maskGiven(slices.DeleteFunc(given("-p", "-P"), isNoLikelyPassword)...)
	case "login":
		if len(given("-u", "--user", "--username")) > 0 {
			c.maskGiven(given("-p")...)
		}
		c.maskGiven(slices.DeleteFunc(given("-p"), isNoLikelyPassword)...)
	case "secret", "secrets", "user-secrets":
		c.storedSecret(args())
	case "config", "variable", "setx", "setenv":
		c.namedSetting(args())
	case "env":
		if hasSuffix(c.text[:end], "ENV") {
			c.namedSetting(args())
		}
	case "secretsmanager", "put-parameter":
		c.maskGiven(given("--secret-string", "--value")...)
	case "curl":
		for _, login := range given("-u", "-U", "--user", "--proxy-user") {
			c.maskAfter(":", login)
			if key, isAlone := strings.CutSuffix(login.text, ":"); isAlone && looksSecret(key, 10) {
				c.mask(login.start(), login.end-1) // Some services take a key as the user.
			}
		}
		c.maskAfter("=", given("-b", "--cookie")...)
	case "http", "https", "xh":
		c.maskAfter(":", given("-a", "--auth")...)
	case "lftp":
		c.maskAfter(",", given("-u")...)
	case "smbclient", "rpcclient":
		c.maskAfter("%", given("-U", "--user")...)
	case "sqlplus", "sqlldr", "sqlcl", "expdp", "impdp", "rman", "dgmgrl":
		c.oracleLogins(args())
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlshow", "mysqlsh", "mysqlbinlog",
		"mysqlpump", "mysqlslap", "mysql_upgrade", "mariadb", "mariadb-dump", "mariadb-admin", "7z", "7za", "7zz",
		"rar", "unrar":
		// After a space comes a database or a file.
		for _, arg := range args() {
			if hasPrefix(arg.text, "-p") {
				c.maskGiven(c.valueAt(arg.start + len("-p")))
			}
		}
	case "sshpass":
		// The flags of the program that it runs mean something else.
		own := args()
		c.maskGiven(c.flagValues(own[:min(2, len(own))], "-p")...)
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "useradd", "usermod",
		"unlock-keychain", "create-keychain":
		c.maskGiven(given("-p")...)
	case "sqlcmd", "bcp", "isql", "snowsql", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub":
		c.maskGiven(given("-P")...)
	case "redis-cli", "valkey-cli":
		c.maskGiven(given("-a")...)
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "ldappasswd",
		"add-generic-password", "add-internet-password":
		c.maskGiven(given("-w")...)
	case "keytool":
		c.maskGiven(given("-new")...)
	case "ssh-keygen":
		c.maskGiven(given("-N", "-P")...)
	case "openssl":
		own := slices.DeleteFunc(args(), func(arg argument) bool { return arg.isFlag() && len(arg.text) > 2 })
		c.maskGiven(c.flagValues(own, "-k", "-K")...)
	case "htpasswd":
		c.lastOperand(args(), "b")
	case "add_user", "change_password", "mosquitto_passwd":
		c.maskGiven(slices.DeleteFunc(c.operands(args()), isNoLikelyPassword)...)
	case "convertto-securestring":
		values := c.operands(args())
		c.maskGiven(values[:min(1, len(values))]...)
	}
}

// isNoLikelyPassword is for a place where a port, a package or a file may stand as well.
func isNoLikelyPassword(v value) bool {
	isName := all(v.text, func(b byte) bool { return isLower(b) || isDigit(b) || oneOf(b, "-_./:") })
	return !looksSecret(v.text, 6) || isName && strings.ContainsAny(v.text, "./:")
}

var storingVerbs = []string{"set", "put", "create", "add", "update", "generic", "versions"}

// storedSecret masks the value in a command that puts a secret in a store: "secret set NAME --body x".
func (c *scan) storedSecret(args []argument) {
	if len(args) == 0 || !slices.Contains(storingVerbs, args[0].text) {
		return
	}
	c.maskGiven(c.flagValues(args, "-b", "--body", "--value")...)
	c.maskAfter("=", c.flagValues(args, "--from-literal")...)
	c.maskAfter("=", c.operands(args)...)
	if values := c.operands(args); len(args) == 3 && len(values) == 3 && args[0].text == "set" {
		if last := values[2]; last.quoted || looksSecret(last.text, 6) {
			c.maskGiven(last)
		}
	}
}

// namedSetting masks the value in "config set NAME x" and "variable set NAME --body x", if the name is a secret's.
func (c *scan) namedSetting(args []argument) {
	const latestName = 3
	for i, arg := range args[:min(len(args), latestName)] {
		name := c.valueAt(arg.start).text
		isIdentifier := strings.ContainsAny(name, "_.") && isAlnum(name[len(name)-1]) && !strings.Contains(name, "=")
		if arg.isFlag() || !isIdentifier || secrecyOf(name, "") < token {
			continue
		}
		rest := args[i+1:]
		c.maskGiven(c.flagValues(rest, "-b", "--body", "-v", "--value")...)
		// More words would make it a sentence.
		if len(rest) == 1 || len(rest) > 1 && rest[1].isFlag() {
			c.maskGiven(c.operands(rest[:1])...)
		}
	}
}

// oracleLogins masks the password in user/password, which may go on with @database.
func (c *scan) oracleLogins(args []argument) {
	for _, v := range c.operands(args) {
		user, password, found := strings.Cut(strings.TrimPrefix(v.text, "userid="), "/")
		if !found || user == "" || !all(user, isWord) || hasSuffix(password, ".sql") {
			continue
		}
		if at := strings.LastIndexByte(v.text, '@'); at > len(user) {
			v = value{text: v.text[:at], end: v.start() + at}
		}
		c.maskAfter("/", v)
		return
	}
}

// lastOperand masks the last operand if a short flag with the letter is given.
func (c *scan) lastOperand(args []argument, letter string) {
	values := c.operands(args)
	if hasShortFlag(args, letter) && len(values) > 1 {
		c.maskGiven(values[len(values)-1])
	}
}

func hasShortFlag(args []argument, letter string) bool {
	return slices.ContainsFunc(args, func(arg argument) bool {
		return arg.isFlag() && all(arg.text[1:], isLetter) && strings.Contains(arg.text, letter)
	})
}
