package guard

import (
	"cmp"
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

var errNotPlain = errors.New("only plain commands joined by |, && or ; are run: no variables, substitutions, loops or background jobs")

// shellExpands matches the words that become paths: ~/x and, in zsh, =program.
var shellExpands = text.Pattern(`^(~|=\w)`)

// checkScript allows a command line in which every command only reads.
func (r Rules) checkScript(dir, script string) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return fmt.Errorf("the command could not be parsed: %w", err)
	}
	var calls []*syntax.CallExpr
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			calls = append(calls, call)
		}
		err = cmp.Or(err, r.checkNode(dir, node))
		return err == nil
	})
	// Words are expanded only once the whole line is known to hold nothing that would run.
	for i := 0; i < len(calls) && err == nil; i++ {
		err = r.checkCall(dir, calls[i])
	}
	return err
}

func (r Rules) checkNode(dir string, node syntax.Node) error {
	switch node := node.(type) {
	case nil, *syntax.File, *syntax.BinaryCmd, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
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
	switch {
	case target == os.DevNull && redirect.Hdoc == nil, redirect.Op == syntax.DplOut && (target == "1" || target == "2"):
		return nil
	case redirect.Op == syntax.RdrIn && target != "" && !strings.ContainsAny(target, `*?[{\`):
		return r.checkRead(dir, target)
	}
	return errors.New("commands may not redirect to or from files; write the plan with the Write tool")
}

// checkCall judges the words as the shell would pass them, with braces and globs expanded.
func (r Rules) checkCall(dir string, call *syntax.CallExpr) error {
	for _, word := range call.Args {
		if first, ok := word.Parts[0].(*syntax.Lit); ok && shellExpands().MatchString(first.Value) {
			return errors.New("write paths in full, without ~")
		}
	}
	words, err := expand.Fields(&expand.Config{Env: expand.ListEnviron("PWD=" + dir), ReadDir2: os.ReadDir, GlobStar: true}, call.Args...)
	if err != nil || len(words) == 0 {
		return errNotPlain
	}
	name, args := words[0], words[1:]
	if name == "cd" {
		// Later commands are judged from dir, so they have to run there.
		if len(args) == 1 && project.Resolve(dir, args[0]) == project.RealPath(dir) {
			return nil
		}
		return errors.New("do not cd; give paths from the project's root")
	}
	program, known := readers[name]
	if !known {
		return fmt.Errorf("%s is not one of the read-only commands (%s); if it should be run, say so in the plan", name, Commands())
	}
	if err := program.checkArguments(name, args); err != nil {
		return err
	}
	if program.readsNoFiles {
		return nil
	}
	if program.takesPattern {
		args = withoutPattern(args)
	}
	return r.checkOperands(dir, args)
}

// withoutPattern drops grep's first operand, unless a flag may have made that a file.
func withoutPattern(args []string) []string {
	at := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if at < 0 || slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "ef") }) ||
		slices.Contains(args[:at], "--") || slices.Contains(args[:at], "-") {
		return args
	}
	return slices.Delete(slices.Clone(args), at, at+1)
}

// checkOperands treats every argument that names an existing file as one, so it
// need not know which are patterns. A value may be attached to its flag or revision.
func (r Rules) checkOperands(dir string, args []string) error {
	for _, arg := range args {
		candidates := []string{arg}
		if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") {
			for i := 2; i < len(arg); i++ {
				candidates = append(candidates, arg[i:])
			}
		}
		if at := strings.LastIndexAny(arg, "=:"); at >= 0 {
			if project.IsSecret(arg[at+1:]) {
				return errSecret
			}
			candidates = append(candidates, arg[at+1:])
		}
		for _, path := range slices.DeleteFunc(candidates, func(path string) bool { return path == os.DevNull }) {
			if _, err := os.Lstat(project.Resolve(dir, path)); err != nil || path == "/" && arg != "/" {
				continue
			}
			if err := r.checkRead(dir, path); err != nil {
				return err
			}
		}
	}
	return nil
}
