package guard

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"mull/internal/project"
	"mull/internal/text"
)

var errNotPlain = errors.New(
	"only plain commands joined by |, && or ; are run: no variables, substitutions, loops or background jobs")

// shellExpands matches the words that become paths: ~/x and, in zsh, =program.
var shellExpands = text.Pattern(`^(~|=\w)`)

// checkScript allows a command line in which every command only reads.
func (r Rules) checkScript(dir, script string) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return fmt.Errorf("the command could not be parsed: %w", err)
	}
	var commands []*syntax.CallExpr
	for node := range syntax.Preorder(file) {
		if err := r.checkNode(dir, node); err != nil {
			return err
		}
		if command, ok := node.(*syntax.CallExpr); ok {
			commands = append(commands, command)
		}
	}
	// Words are expanded only once the whole line is known to hold nothing that would run.
	for _, command := range commands {
		if err := r.checkCommand(dir, command); err != nil {
			return err
		}
	}
	return nil
}

func (r Rules) checkNode(dir string, node syntax.Node) error {
	switch node := node.(type) {
	case *syntax.File, *syntax.BinaryCmd, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		return nil
	case *syntax.Stmt:
		if !node.Background && !node.Coprocess {
			return nil
		}
	case *syntax.Redirect:
		return r.checkRedirect(dir, node)
	case *syntax.CallExpr:
		if len(node.Assigns) == 0 {
			return nil
		}
	}
	return errNotPlain
}

func (r Rules) checkRedirect(dir string, redirect *syntax.Redirect) error {
	target := redirect.Word.Lit()
	discards := target == os.DevNull && redirect.Hdoc == nil
	joinsOutputs := redirect.Op == syntax.DplOut && (target == "1" || target == "2")
	if discards || joinsOutputs {
		return nil
	}
	namesOneFile := target != "" && !strings.ContainsAny(target, `*?[{\`)
	if redirect.Op == syntax.RdrIn && namesOneFile {
		return r.checkRead(dir, target)
	}
	tools := r.Host.Tools()
	return fmt.Errorf("commands may not redirect to or from files; write the plan with the %s tool", tools.Write)
}

func (r Rules) checkCommand(dir string, command *syntax.CallExpr) error {
	words, err := expandWords(dir, command)
	if err != nil {
		return err
	}
	name, args := words[0], words[1:]
	if name == "cd" {
		return checkCd(dir, args)
	}
	program, known := readers[name]
	if !known {
		return fmt.Errorf("%s is not one of the read-only commands (%s); if it should be run, say so in the plan",
			name, Commands())
	}
	if err := program.checkArguments(name, args); err != nil {
		return r.suggestTools(err)
	}
	if r.Denied.CoversCommand(words) {
		return fmt.Errorf("the user's rules do not let this %s command run unasked", name)
	}
	if err := r.checkDenied(dir, name, args); err != nil {
		return err
	}
	if program.readsNoFiles {
		return nil
	}
	if program.takesPattern {
		args = withoutPattern(args)
	}
	for _, arg := range args {
		if err := r.checkArgument(dir, arg); err != nil {
			return err
		}
	}
	return nil
}

// expandWords returns a command's words as the shell would pass them, with braces and globs expanded.
func expandWords(dir string, command *syntax.CallExpr) ([]string, error) {
	for _, word := range command.Args {
		first, isLiteral := word.Parts[0].(*syntax.Lit)
		if isLiteral && shellExpands().MatchString(first.Value) {
			return nil, errors.New("write paths in full, without ~")
		}
	}
	shell := &expand.Config{Env: expand.ListEnviron("PWD=" + dir), ReadDir2: os.ReadDir, GlobStar: true}
	words, err := expand.Fields(shell, command.Args...)
	if err != nil || len(words) == 0 {
		return nil, errNotPlain
	}
	return words, nil
}

// checkCd allows only a cd that goes nowhere, since the commands after it are judged from dir.
func checkCd(dir string, args []string) error {
	if len(args) == 1 && project.Resolve(dir, args[0]) == project.RealPath(dir) {
		return nil
	}
	return errors.New("do not cd; give paths from the project's root")
}

// suggestTools adds a way forward to the refusal of a flag, which is most often one for searching folders.
func (r Rules) suggestTools(err error) error {
	if !errors.As(err, new(refusedFlagError)) {
		return err
	}
	tools := r.Host.Tools()
	return fmt.Errorf("%w; to search, use the %s and %s tools", err, tools.Search, tools.List)
}

// withoutPattern drops grep's first operand, unless a flag may have made that a file.
func withoutPattern(args []string) []string {
	at := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if at < 0 || slices.ContainsFunc(args, mayGivePattern) {
		return args
	}
	// After "--" or "-", an earlier word may have been the pattern.
	if slices.Contains(args[:at], "--") || slices.Contains(args[:at], "-") {
		return args
	}
	return slices.Concat(args[:at], args[at+1:])
}

// mayGivePattern reports whether arg may be -e or -f, in any of their spellings.
func mayGivePattern(arg string) bool {
	return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "ef")
}

// checkArgument treats whatever names an existing file as one, so it need not know which arguments are patterns.
func (r Rules) checkArgument(dir, arg string) error {
	candidates := append([]string{arg}, shortFlagValues(arg)...)
	// A path may follow a long flag or a revision, as in --file=x or HEAD:x.
	if at := strings.LastIndexAny(arg, "=:"); at >= 0 {
		value := arg[at+1:]
		if project.IsSecret(value) {
			return errSecret
		}
		candidates = append(candidates, value)
	}
	for _, path := range candidates {
		// A slash at the end of a longer word, as in -d/, is a separator and not the root folder.
		isSeparator := path == "/" && arg != "/"
		if path == os.DevNull || isSeparator || !exists(dir, path) {
			continue
		}
		if err := r.checkRead(dir, path); err != nil {
			return err
		}
	}
	return nil
}

// shortFlagValues returns each end of a word such as -nfFILE, since any of its letters may take the rest as a value.
func shortFlagValues(arg string) []string {
	if !strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "--") {
		return nil
	}
	var values []string
	for i := 2; i < len(arg); i++ {
		values = append(values, arg[i:])
	}
	return values
}

func exists(dir, path string) bool {
	_, err := os.Lstat(project.Resolve(dir, path))
	return err == nil
}
