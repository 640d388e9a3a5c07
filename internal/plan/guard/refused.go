package guard

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/text"
)

// A program that is no reader never runs unasked, unless the user's settings allow it. The lists here only
// say which are so plainly forbidden that the user is not asked, and that no setting allows.

const (
	writes       = "changes files or processes; if that should be done, say so in the plan"
	showsSecrets = "could show the environment or a credential"
	reachesOut   = "reaches another host"
	hidesCommand = "hides what is run; write the command itself"
)

var refusedPrograms = map[string]string{
	writes: "rm rmdir unlink shred mv cp ln install touch mkdir mktemp mkfifo tee dd truncate split chmod chown chgrp " +
		"patch ed ex vi vim nano kill pkill killall crontab apt apt-get",
	showsSecrets: "env printenv set export declare typeset compgen ps security secret-tool pass op gpg ssh-add",
	reachesOut:   "curl wget ssh scp sftp rsync nc ncat socat telnet ftp ping dig nslookup aws gcloud az kubectl glab",
	hidesCommand: "eval source . sudo su doas alias trap pushd popd builtin",
}

const (
	packageTools  = "npm pnpm yarn bun pip pip3 uv poetry cargo go gem bundle composer brew dotnet"
	changingVerbs = "install i ci add remove rm uninstall update upgrade get publish init new clean fmt format fix " +
		"generate sync tidy"
	secretVerbs = "env config token login auth"
	shells      = "sh bash zsh dash ksh fish"
	wrappers    = "xargs timeout time nice nohup stdbuf command exec watch parallel npx"
)

var (
	rewritingFlag = text.Pattern(`^--(write|fix|in-place|inplace)\b`)
	shellScript   = text.Pattern(`^-\w*c`)
	editsInPlace  = text.Pattern(`^-[a-z]?[a-z]?[iw]$|^-p?i\.`)
	// readsEnvironment matches how scripting languages get at it.
	readsEnvironment = text.Pattern(`\benviron\b|\bgetenv\b|\b(process|Deno|Bun)\.env\b|\bENV\b`)
)

// checkOther judges a program that is not known to only read.
func (c command) checkOther() error {
	if c.name == "command" && len(c.args) == 2 && c.args[0] == "-v" {
		return nil
	}
	if reason := c.refusal(); reason != "" {
		return fmt.Errorf("%s %s", c.name, reason)
	}
	var wrapped error
	if isAmong(c.name, wrappers) {
		wrapped = c.checkWrapped(c.args)
	}
	return gravest(unsure("%s is not one of the read-only commands", c.name),
		wrapped, checkCode(strings.Join(c.args, " ")), c.checkAnyPaths(c.args))
}

// refusal returns why a command is plainly forbidden, or "".
func (c command) refusal() string {
	for reason, names := range refusedPrograms {
		if isAmong(c.name, names) {
			return reason
		}
	}
	verbs := slices.DeleteFunc(slices.Clone(c.args), isFlag)
	if len(verbs) > 1 && isAmong(verbs[0], "mod pip") {
		verbs = verbs[1:]
	}
	isPackageTool := isAmong(c.name, packageTools) && len(verbs) > 0
	switch {
	case isPackageTool && isAmong(verbs[0], changingVerbs) && !slices.Contains(c.args, "--check"),
		slices.ContainsFunc(c.args, rewritingFlag().MatchString),
		isAmong(c.name, "perl ruby yq gofmt goimports gsed") && slices.ContainsFunc(c.args, editsInPlace().MatchString):
		return writes
	case isPackageTool && isAmong(verbs[0], secretVerbs) && !c.asksGoForAFolder():
		return showsSecrets
	case isAmong(c.name, shells) && (len(verbs) == 0 || slices.ContainsFunc(c.args, shellScript().MatchString)):
		return hidesCommand
	}
	return ""
}

func (c command) asksGoForAFolder() bool {
	return c.name == "go" && len(c.args) == 2 && c.args[0] == "env" && isAmong(c.args[1], "GOMODCACHE GOPATH GOROOT")
}

// checkWrapped judges the command that another one runs, which is taken to start at the first program that is known.
func (c command) checkWrapped(words []string) error {
	for i, word := range words {
		inner := command{name: filepath.Base(word), args: words[i+1:]}
		if _, isReader := readers()[inner.name]; isReader || word != "." && inner.refusal() != "" {
			return c.checkCommand(c.dir, words[i:], false)
		}
	}
	return nil
}

// checkCode is for text that a program may run.
func checkCode(code string) error {
	if readsEnvironment().MatchString(code) {
		return errors.New("the script " + showsSecrets)
	}
	return nil
}
