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
	wiring
	words []string
	// typed is its text, with its wrappers and without its redirections. It is "" if the line did not parse.
	typed string
	dir   string
	// input is its here-document.
	input string

	check Check
	// task is the script or target that it runs, if any.
	task   string
	traits traits
}

// wiring is how a step is joined to the rest of its line.
type wiring struct {
	chain    int      // Steps that are joined by && share this number.
	masked   bool     // Its exit status is lost even to the next step of its chain.
	detached bool     // Its chain's exit status is not the line's.
	optional bool     // It may not have run although the line succeeded.
	filters  bool     // It reads a pipe.
	partial  bool     // Its failure need not show in the output.
	headOnly int      // The output is cut after this many lines.
	logged   bool     // What it passes on is the output of a check.
	outputs  []string // Its output is redirected to these files.
}

func (s step) name() string  { return programName(first(s.words)) }
func (s step) isCheck() bool { return s.check.Kind != "" }

// hidden reports whether the line can succeed although the step fails.
func (s step) hidden() bool { return s.masked || s.detached }

// splitter flattens a syntax tree into steps.
type splitter struct {
	steps []step
	// chains counts the chains so far, to number the next.
	chains int
	shellState
}

// shellState is what a nested shell has of its own.
type shellState struct {
	nesting           int
	source            string
	dir               string
	pipefail, errexit bool
}

func split(line string) []step {
	var s splitter
	s.script(line[:min(len(line), maxLine)], wiring{})
	return s.steps
}

func (s *splitter) script(source string, at wiring) {
	parser := syntax.NewParser()
	file, err := parser.Parse(strings.NewReader(source), "")
	s.source = source
	if err != nil {
		s.source = ""
		file, err = parser.Parse(strings.NewReader(requote(source)), "")
	}
	if err == nil {
		s.list(file.Stmts, at)
	}
}

// detach starts a chain whose exit status is not that of the line.
func (s *splitter) detach(at wiring) wiring {
	s.chains++
	at.chain = s.chains
	at.detached = true
	return at
}

func (s *splitter) list(stmts []*syntax.Stmt, at wiring) {
	for i, stmt := range stmts {
		if i == len(stmts)-1 || s.errexit {
			s.stmt(stmt, at)
		} else {
			s.stmt(stmt, s.detach(at))
		}
	}
}

func (s *splitter) stmt(stmt *syntax.Stmt, at wiring) {
	if len(s.steps) >= maxSteps {
		return
	}
	at.masked = at.masked || stmt.Negated || stmt.Background
	at.partial = at.partial || stmt.Background
	input := redirect(stmt.Redirs, &at)
	switch cmd := stmt.Cmd.(type) {
	case nil:
		s.call(step{wiring: at, words: []string{":"}})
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
		s.call(step{wiring: at, words: []string{"test"}})
	case *syntax.DeclClause:
		s.call(step{wiring: at, words: []string{cmd.Variant.Value}})
	}
}

// redirect notes in at where the output goes, and returns the here-document.
func redirect(redirects []*syntax.Redirect, at *wiring) (input string) {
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

func (s *splitter) binary(cmd *syntax.BinaryCmd, at wiring) {
	left, right := at, at
	switch cmd.Op {
	case syntax.AndStmt:
		// Both sides stay in the chain.
	case syntax.OrStmt:
		if !endsInFailure(cmd.Y) {
			left = s.detach(at)
		}
		right = s.detach(at)
		right.optional = true
		right.detached = at.detached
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

func (s *splitter) callExpr(call *syntax.CallExpr, input string, at wiring) {
	if len(call.Args) > 0 {
		s.call(step{wiring: at, words: spellAll(call.Args), typed: s.textOf(call), input: input})
		return
	}
	// The line only assigns, as in "out=$(go test)", and what it captures is not printed.
	at.partial = true
	for _, assign := range call.Assigns {
		if assign.Value != nil && len(assign.Value.Parts) == 1 {
			if captured, ok := assign.Value.Parts[0].(*syntax.CmdSubst); ok {
				s.list(captured.Stmts, at)
			}
		}
	}
}

func (s *splitter) textOf(node syntax.Node) string {
	start, end := int(node.Pos().Offset()), int(node.End().Offset())
	if start > end || end > len(s.source) {
		return ""
	}
	return s.source[start:end]
}

func (s *splitter) call(current step) {
	words, scope := unwrap(current.words)
	current.words = words
	current.dir = s.dir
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
		if script := inlineScript(words, current.input); script != "" {
			s.nestedShell(script, words[1:], current.wiring)
			return
		}
	}
	s.steps = append(s.steps, recognise(current, scope)...)
}

func (s *splitter) nestedShell(script string, options []string, at wiring) {
	outer := s.shellState
	s.shellState = shellState{nesting: outer.nesting + 1, dir: outer.dir}
	s.setOptions(options)
	s.script(script, at)
	s.shellState = outer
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
	hasDriveLetter := len(file) > 1 && file[1] == ':'
	return hasDriveLetter || hasAnyPrefix(file, "/", "~", "$")
}
