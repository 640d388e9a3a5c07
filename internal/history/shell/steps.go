package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxLine    = 256 << 10
	maxSteps   = 200
	maxNesting = 4
)

// step is one simple command of a line, without its wrappers.
type step struct {
	place
	words []string
	dir   string
	input string // its here-document

	check Check
	task  string // the script or target, if it runs one
	trait trait
}

// place is how a step is wired into its line.
type place struct {
	chain    int  // steps joined by && share a number
	masked   bool // its exit status is lost even to the next step of its chain
	detached bool // its chain's exit status is not the line's
	optional bool // it may not have run although the line succeeded
	filters  bool // it reads a pipe
	partial  bool // its failure need not show in the output
	headOnly int  // the output is cut after this many lines
	logged   bool // its output is that of a check
	outputs  []string
}

func (s step) name() string  { return programName(first(s.words)) }
func (s step) isCheck() bool { return s.check.Kind != "" }
func (s step) hidden() bool  { return s.masked || s.detached }

// splitter flattens a syntax tree into steps.
type splitter struct {
	steps             []step
	chains, nesting   int
	dir               string
	pipefail, errexit bool
}

func split(line string) []step {
	var s splitter
	s.script(line[:min(len(line), maxLine)], place{})
	return s.steps
}

func (s *splitter) script(source string, at place) {
	parser := syntax.NewParser()
	file, err := parser.Parse(strings.NewReader(source), "")
	if err != nil {
		if file, err = parser.Parse(strings.NewReader(requote(source)), ""); err != nil {
			return
		}
	}
	s.list(file.Stmts, at)
}

func (s *splitter) detach(at place) place {
	s.chains++
	at.chain, at.detached = s.chains, true
	return at
}

func (s *splitter) list(stmts []*syntax.Stmt, at place) {
	for i, stmt := range stmts {
		if i == len(stmts)-1 || s.errexit {
			s.stmt(stmt, at)
		} else {
			s.stmt(stmt, s.detach(at))
		}
	}
}

func (s *splitter) stmt(stmt *syntax.Stmt, at place) {
	if len(s.steps) >= maxSteps {
		return
	}
	at.masked = at.masked || stmt.Negated || stmt.Background
	at.partial = at.partial || stmt.Background
	input := redirect(stmt.Redirs, &at)
	switch cmd := stmt.Cmd.(type) {
	case nil:
		s.call([]string{":"}, "", at)
	case *syntax.CallExpr:
		s.callExpr(cmd, input, at)
	case *syntax.BinaryCmd:
		s.binary(cmd, at)
	case *syntax.Block:
		s.list(cmd.Stmts, at)
	case *syntax.Subshell:
		dir := s.dir
		s.list(cmd.Stmts, at)
		s.dir = dir
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			s.stmt(cmd.Stmt, at)
		}
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			s.list(cmd.Cond, s.detach(at))
			at.optional = true
			s.list(cmd.Then, at)
		}
	case *syntax.ForClause:
		s.list(cmd.Do, s.detach(at))
	case *syntax.WhileClause:
		s.list(cmd.Cond, s.detach(at))
		s.list(cmd.Do, s.detach(at))
	case *syntax.TestClause:
		s.call([]string{"test"}, "", at)
	case *syntax.DeclClause:
		s.call([]string{cmd.Variant.Value}, "", at)
	}
}

func redirect(redirects []*syntax.Redirect, at *place) (input string) {
	for _, r := range redirects {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = spell(r.Hdoc)
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			at.partial = true
			if r.N == nil || r.N.Value == "1" {
				at.outputs = append(slices.Clip(at.outputs), spell(r.Word))
			}
		}
	}
	return input
}

func (s *splitter) binary(cmd *syntax.BinaryCmd, at place) {
	left, right := at, at
	switch cmd.Op {
	case syntax.AndStmt:
	case syntax.OrStmt:
		if !endsInFailure(cmd.Y) {
			left = s.detach(at)
		}
		right = s.detach(at)
		right.optional, right.detached = true, at.detached
	default:
		left.masked = at.masked || !s.pipefail
		right.filters = true
	}
	start := len(s.steps)
	s.stmt(cmd.X, left)
	middle := len(s.steps)
	piped := cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
	if piped {
		right.logged = slices.ContainsFunc(s.steps[start:], step.isCheck)
	}
	s.stmt(cmd.Y, right)
	if piped && len(s.steps) > middle {
		for i := start; i < middle; i++ {
			s.steps[i].narrowBy(s.steps[middle])
		}
	}
}

// endsInFailure recognises the right side of "check || exit 1".
func endsInFailure(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		return len(cmd.Stmts) > 0 && endsInFailure(cmd.Stmts[len(cmd.Stmts)-1])
	case *syntax.CallExpr:
		words := spellAll(cmd.Args)
		return set("exit false").has(first(words)) && first(rest(words)) != "0"
	}
	return false
}

func (s *splitter) callExpr(call *syntax.CallExpr, input string, at place) {
	if len(call.Args) > 0 {
		s.call(spellAll(call.Args), input, at)
		return
	}
	at.partial = true
	for _, assign := range call.Assigns {
		if assign.Value != nil && len(assign.Value.Parts) == 1 {
			if captured, ok := assign.Value.Parts[0].(*syntax.CmdSubst); ok {
				s.list(captured.Stmts, at)
			}
		}
	}
}

func (s *splitter) call(words []string, input string, at place) {
	words, scope := unwrap(words)
	current := step{place: at, words: words, dir: s.dir, input: input}
	switch name := current.name(); {
	case name == "":
		return
	case name == "cd" || name == "pushd":
		s.dir = within(s.dir, first(operands(words[1:], "")))
	case name == "popd":
		s.dir = ""
	case name == "set":
		s.setOptions(words[1:])
	case shells.has(name) && s.nesting < maxNesting:
		if script := inlineScript(words, input); script != "" {
			outer := *s
			s.nesting, s.pipefail, s.errexit = s.nesting+1, false, false
			s.setOptions(words[1:])
			s.script(script, at)
			s.nesting, s.pipefail, s.errexit, s.dir = outer.nesting, outer.pipefail, outer.errexit, outer.dir
			return
		}
	}
	s.steps = append(s.steps, recognise(current, scope)...)
}

func (s *splitter) setOptions(args []string) {
	for i, arg := range args {
		switch {
		case arg == "pipefail" && i > 0:
			s.pipefail = isFlag(args[i-1])
		case arg == "+e":
			s.errexit = false
		case hasShortFlag(args[i:i+1], 'e'):
			s.errexit = true
		}
	}
}

// within returns file as seen from outside dir.
func within(dir, file string) string {
	switch {
	case file == "-":
		return ""
	case dir == "" || isRooted(file):
		return file
	}
	return path.Join(dir, file)
}

func isRooted(file string) bool {
	return hasAnyPrefix(file, "/", "~", "$") || len(file) > 1 && file[1] == ':'
}
