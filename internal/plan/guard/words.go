package guard

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"mull/internal/text"
)

// unknown stands in a word for text that only running the command would tell.
const unknown = "\uE000"

func checkKnown(words ...string) error {
	if strings.Contains(strings.Join(words, ""), unknown) {
		return unsure("the guard cannot tell which words another command's output will supply")
	}
	return nil
}

var (
	// shellExpands matches the words that become paths that the guard cannot tell: ~user and, in zsh, =program.
	shellExpands = text.Pattern(`^(~[^/]|=\w)`)
	// mayMatchParent matches a glob such as .*, which older shells expand to .. too.
	mayMatchParent = text.Pattern(`(^|/)\.[*?\[]`)
	// plainVariable matches $x, ${x}, and the forms that trim an end.
	plainVariable = text.Pattern(`^\$(\w+|\{\w+((%%?|##?)[\w*./-]*)?\})$`)
	// zshModifier matches what zsh takes for a part of the $x before it.
	zshModifier = text.Pattern(`^(:[a-zA-Z&]|\[)`)
	// shellsOwn matches the variables that steer bash or zsh without being in the environment.
	shellsOwn = text.Pattern(`(?i)^(_.*|.*path|ifs|home|(old)?pwd|bash.*|zsh.*|ps\d|prompt.*|hist.*|opt(ind|arg|ions)|` +
		`.*ignore|.*nullcmd|s?random|seconds|lineno|epoch.*|e?[ug]id|ppid|groups|funcname|dirstack|(pipe)?status|` +
		`shellopts|posixly_correct|argv0?|commands|.*functions|.*aliases|lang|lc_.*|(dy)?ld_.*)$`)
)

// expand returns words as the shell would pass them, with variables, braces and globs expanded.
func (s *script) expand(at state, words ...*syntax.Word) []string {
	for _, word := range words {
		s.inspect(at, word)
	}
	if isRefusal(s.verdict) {
		return nil
	}
	fields, err := expand.Fields(s.shell(at), words...)
	if err != nil {
		s.object(fmt.Errorf("the command's words could not be expanded: %w", err))
	}
	return fields
}

func (s *script) shell(at state) *expand.Config {
	home, _ := os.UserHomeDir()
	variables := []string{"PWD=" + at.dir, "HOME=" + home, "?=" + unknown}
	for name, value := range at.variables {
		variables = append(variables, name+"="+value)
	}
	return &expand.Config{
		Env:      expand.ListEnviron(variables...),
		ReadDir2: os.ReadDir,
		GlobStar: s.globStar,
		CmdSubst: func(out io.Writer, _ *syntax.CmdSubst) error {
			_, err := io.WriteString(out, unknown)
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return unknown, nil },
	}
}

// inspect judges what happens while a word is expanded.
func (s *script) inspect(at state, word *syntax.Word) {
	if first, isLiteral := word.Parts[0].(*syntax.Lit); isLiteral && shellExpands().MatchString(first.Value) {
		s.object(fmt.Errorf("quote %s, or write the path in full", first.Value))
	}
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if mayMatchParent().MatchString(part.Value) {
				s.object(fmt.Errorf("%s may match the folder above; quote it, or name the files", part.Value))
			}
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				s.inspectPart(at, inner)
			}
		case *syntax.ParamExp:
			s.inspectPart(at, part)
			// bash splits and globs such a value, and zsh does not.
			if part.Param != nil && strings.ContainsAny(at.variables[part.Param.Value], " \t\n*?[\\") {
				s.object(fmt.Errorf("put %s in double quotes", s.sourceOf(part)))
			}
		default:
			s.inspectPart(at, part)
		}
	}
}

func (s *script) inspectPart(at state, part syntax.WordPart) {
	switch part := part.(type) {
	case *syntax.Lit, *syntax.SglQuoted:
	case *syntax.ParamExp:
		s.object(s.checkVariable(at, part))
	case *syntax.CmdSubst:
		s.list([]state{at}, part.Stmts)
	case *syntax.ProcSubst:
		s.list([]state{at}, part.Stmts)
	default:
		// Arithmetic reads the environment, and zsh runs code from what looks like an extended glob.
		s.object(fmt.Errorf("%s is not allowed here; write it out", s.sourceOf(part)))
	}
}

func (s *script) checkVariable(at state, use *syntax.ParamExp) error {
	written := s.sourceOf(use)
	if written == "$?" {
		return nil
	}
	isModified := use.Short && zshModifier().MatchString(s.source[use.End().Offset():])
	if !plainVariable().MatchString(written) || isModified {
		return fmt.Errorf("%s is not allowed here; write a variable as ${name}", written)
	}
	name := use.Param.Value
	if _, isSet := at.variables[name]; !isSet && name != "PWD" {
		return fmt.Errorf("%s is not set by this command, and the environment is not shown", written)
	}
	return nil
}

func (s *script) assign(at state, assignment *syntax.Assign) state {
	if assignment.Append || assignment.Index != nil || assignment.Array != nil {
		s.object(errors.New("a variable may only be set as name=value"))
		return at
	}
	if assignment.Value == nil {
		return s.bind(at, assignment.Name.Value, "")
	}
	s.inspect(at, assignment.Value)
	value, err := expand.Literal(s.shell(at), assignment.Value)
	// Shells have rules of their own for these two signs in an assignment.
	if err != nil || strings.Contains(value, "~") || strings.Contains(s.sourceOf(assignment), `\`) {
		value = unknown
	}
	return s.bind(at, assignment.Name.Value, value)
}

func (s *script) bind(at state, name, value string) state {
	if strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "GH_") {
		s.object(fmt.Errorf("setting %s can lead to another repository", name))
	}
	if _, isExported := os.LookupEnv(name); isExported || shellsOwn().MatchString(name) {
		s.object(unsure("setting %s can change what commands do", name))
	}
	if checkKnown(value) != nil {
		// No part of it counts as known, since it may be trimmed anywhere.
		value = unknown
	}
	at.variables = maps.Clone(at.variables)
	at.variables[name] = value
	return at
}
