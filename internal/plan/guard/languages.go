package guard

import (
	"errors"
	"slices"
	"strings"

	"mull/internal/text"
)

// sed, awk and jq each take a program, which could write, run a command or print the environment.

// takeProgram parts the operands into the program, which comes first, and the files.
func takeProgram(operands []string) (program string, files []string) {
	if len(operands) == 0 {
		return "", nil
	}
	return operands[0], operands[1:]
}

// printingSed matches a script that is made only of commands that print, skip or replace.
var printingSed = text.Pattern(printingSedPattern())

func printingSedPattern() string {
	// Versions of sed differ on a delimiter in brackets, so none may stand there. D stands for the delimiter.
	const (
		brackets = `\[\^?(?:\[:\w+:\]|[^D\[\]\n^])(?:\[:\w+:\]|[^D\[\]\n])*\]`
		regex    = `(?:[^D\\\[\n]|\\.|` + brackets + `)*`
		replace  = `s[D]` + regex + `[D](?:[^D\\\n]|\\.)*[D][gpiI\d]*`
	)
	address := `(?:[+~]?\d+(?:~\d+)?|\$|/` + strings.ReplaceAll(regex, "D", "/") + `/I?)`
	actions := `[pdqnNPDhHgGx=]`
	for _, delimiter := range []string{"/", "|", "#", ",", "@"} {
		actions += "|" + strings.ReplaceAll(replace, "D", delimiter)
	}
	lines := `(?:` + address + `(?: *, *` + address + `)?)? *!? *`
	return `^(?:\s*` + lines + `(?:\{|(?:` + actions + `)? *(?:[;}\n]|$)))*$`
}

var sedFlags = flags{switches: "-n -E -r --quiet --silent --regexp-extended", valued: "-e --expression"}

func checkSed(c command) error {
	given, err := sedFlags.parse(c.name, c.args)
	if err != nil {
		return err
	}
	scripts, files := given.values("-e --expression"), given.operands
	if len(scripts) == 0 {
		script, rest := takeProgram(given.operands)
		scripts, files = []string{script}, rest
	} else if !slices.Equal(files, c.args[len(c.args)-len(files):]) {
		// BSD's sed would take the first file for the script.
		return errors.New("sed must be given its flags before its files")
	}
	for _, script := range scripts {
		if !printingSed().MatchString(script) {
			return errors.New("sed may only print and replace, as in: sed -n '/start/,/end/p' FILE")
		}
	}
	return c.checkFiles(files)
}

// unsafeAwk matches every way out of an awk program. Any > or | after a print counts as a redirection.
var unsafeAwk = text.Pattern(`(?s)system|getline|extension|ENVIRON|ARG[VC]|SYMTAB|PROCINFO|@|\\\r?\n|print.*[>|]`)

func checkAwk(c command) error {
	given, err := flags{valued: "-F -v"}.parse(c.name, c.args)
	if err != nil {
		return err
	}
	program, files := takeProgram(given.operands)
	if unsafeAwk().MatchString(program) {
		return errors.New("awk may only print: no system, getline, ENVIRON or ARGV, and no > or | after a print")
	}
	// After the program, awk takes what looks like a flag for a file.
	if !slices.Equal(given.operands, c.args[len(c.args)-len(given.operands):]) {
		return errors.New("awk must be given its flags before its program")
	}
	return c.checkFiles(files)
}

// unsafeJq matches the words that read the environment or other files. After a dot, they are only fields.
var unsafeJq = text.Pattern(`(^|[^.\w])(env|ENV|import|include|modulemeta)\b`)

var jqFlags = flags{
	switches: "-r -j -c -n -s -e -S -R -M -C -a --raw-output --join-output --compact-output --null-input --slurp " +
		"--exit-status --sort-keys --raw-input --tab",
	valued: "--indent",
	paired: "--arg --argjson",
}

func checkJq(c command) error {
	given, err := jqFlags.parse(c.name, c.args)
	if err != nil {
		return err
	}
	filter, files := takeProgram(given.operands)
	return gravest(checkJqFilter(filter), c.checkFiles(files))
}

func checkJqFilter(filter string) error {
	if unsafeJq().MatchString(filter) {
		return errors.New("a jq filter may not read the environment or load a module")
	}
	return nil
}
