package guard

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"mull/internal/project"
	"mull/internal/text"
)

// state is what a shell knows at one point of a script.
type state struct {
	dir       string
	variables map[string]string
}

// outcome has the states in which a shell may be after a statement. The guard runs nothing,
// so it follows every branch, and judges each command in each state that can reach it.
type outcome struct{ passed, failed []state }

func either(states []state) outcome { return outcome{passed: states, failed: states} }

func (o outcome) all() []state { return union(o.passed, o.failed) }

func union(a, b []state) []state {
	var states []state
	for _, s := range slices.Concat(a, b) {
		isSame := func(other state) bool { return s.dir == other.dir && maps.Equal(s.variables, other.variables) }
		if !slices.ContainsFunc(states, isSame) {
			states = append(states, s)
		}
	}
	return states
}

// script is one command line that is being judged.
type script struct {
	rules    Rules
	source   string
	globStar bool
	// piped has the commands that read a pipe.
	piped map[syntax.Command]bool
	// verdict is the gravest objection so far.
	verdict error
}

var namesSecret = text.Pattern(`(?i)(^|\W)\.env($|[^*\w])`)

// checkScript allows a command line in which every command only reads.
func (r Rules) checkScript(dir, source string) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return fmt.Errorf("the command could not be parsed: %w", err)
	}
	start := []state{{dir: project.RealPath(dir), variables: map[string]string{}}}
	s := &script{rules: r, source: source, piped: map[syntax.Command]bool{}}
	s.list(start, file.Stmts)
	if strings.Contains(source, "**") {
		// Shells differ on what it matches, so both readings are judged.
		s.globStar = true
		s.list(start, file.Stmts)
	}
	if IsUnsure(s.verdict) && namesSecret().MatchString(source) {
		return errSecret
	}
	return s.verdict
}

func (s *script) object(err error) { s.verdict = gravest(s.verdict, err) }

func (s *script) sourceOf(node syntax.Node) string {
	return s.source[node.Pos().Offset():node.End().Offset()]
}

func (s *script) list(states []state, statements []*syntax.Stmt) outcome {
	result := either(states)
	for _, statement := range statements {
		result = s.statement(result.all(), statement)
	}
	return result
}

func (s *script) statement(states []state, statement *syntax.Stmt) outcome {
	const maxStates = 64
	if len(states) > maxStates {
		s.object(errors.New("the command has too many branches to check; split it up"))
	}
	if statement.Background || statement.Coprocess {
		s.object(errors.New("commands may not run in the background"))
	}
	if isRefusal(s.verdict) {
		return outcome{}
	}
	for _, redirect := range statement.Redirs {
		for _, at := range states {
			s.object(s.redirect(at, redirect))
		}
	}
	result := s.command(states, statement.Cmd)
	if slices.ContainsFunc(statement.Redirs, func(redirect *syntax.Redirect) bool { return !isHarmless(redirect) }) {
		// If the file cannot be opened, the command does not run.
		result.failed = union(result.failed, states)
	}
	if statement.Negated {
		return outcome{passed: result.failed, failed: result.passed}
	}
	return result
}

func (s *script) command(states []state, command syntax.Command) outcome {
	switch command := command.(type) {
	case nil:
	case *syntax.CallExpr:
		var result outcome
		for _, at := range states {
			next := s.call(at, command)
			result = outcome{passed: union(result.passed, next.passed), failed: union(result.failed, next.failed)}
		}
		return result
	case *syntax.BinaryCmd:
		return s.pair(states, command)
	case *syntax.Block:
		return s.list(states, command.Stmts)
	case *syntax.Subshell:
		s.list(states, command.Stmts)
	case *syntax.IfClause:
		return s.branch(states, command)
	case *syntax.ForClause:
		return s.loop(states, command)
	case *syntax.DeclClause:
		s.object(fmt.Errorf("%s %s", command.Variant.Value, showsSecrets))
	default:
		s.unfollowed(states, command)
	}
	return either(states)
}

func (s *script) pair(states []state, pair *syntax.BinaryCmd) outcome {
	first := s.statement(states, pair.X)
	switch pair.Op {
	case syntax.AndStmt:
		if len(first.passed) == 0 {
			// The second is judged even where it is not expected to run.
			first.passed = states
		}
		second := s.statement(first.passed, pair.Y)
		return outcome{passed: second.passed, failed: union(first.failed, second.failed)}
	case syntax.OrStmt:
		// The second is judged even where the first is not expected to fail.
		second := s.statement(union(states, first.failed), pair.Y)
		if len(first.failed) == 0 {
			return first
		}
		return outcome{passed: union(first.passed, second.passed), failed: second.failed}
	}
	s.piped[pair.Y.Cmd] = !slices.ContainsFunc(pair.Y.Redirs, func(redirect *syntax.Redirect) bool {
		return redirect.Op != syntax.RdrOut && redirect.Op != syntax.DplOut
	})
	// The end of a pipe runs in the shell itself in zsh, and in a copy in bash.
	return either(union(states, s.statement(states, pair.Y).all()))
}

func (s *script) branch(states []state, clause *syntax.IfClause) outcome {
	states = s.list(states, clause.Cond).all()
	taken := s.list(states, clause.Then).all()
	if clause.Else != nil {
		states = s.branch(states, clause.Else).all()
	}
	return either(union(states, taken))
}

func (s *script) loop(states []state, loop *syntax.ForClause) outcome {
	over, isOverWords := loop.Loop.(*syntax.WordIter)
	if !isOverWords || loop.Select || len(over.Items) == 0 {
		s.unfollowed(states, loop)
		return either(states)
	}
	// A shell may sort a glob's names in another order, so each round is judged with no knowledge of the others.
	changed := assignedIn(loop)
	var ends []state
	for _, at := range states {
		values := s.expand(at, over.Items...)
		for _, name := range changed {
			at = s.bind(at, name, unknown)
		}
		for _, value := range values {
			round := s.list([]state{s.bind(at, over.Name.Value, value)}, loop.Do)
			if slices.ContainsFunc(round.all(), func(end state) bool { return end.dir != at.dir }) {
				s.object(errors.New("a cd in a loop must be in parentheses, as in (cd DIR && ls)"))
			}
		}
		ends = append(ends, at)
	}
	return either(ends)
}

// assignedIn names the variables that a loop sets.
func assignedIn(loop syntax.Node) []string {
	var names []string
	for node := range syntax.Preorder(loop) {
		switch node := node.(type) {
		case *syntax.WordIter:
			names = append(names, node.Name.Value)
		case *syntax.Assign:
			if node.Name != nil {
				names = append(names, node.Name.Value)
			}
		}
	}
	return names
}

// unfollowed looks through a construct that the guard cannot follow, for anything that it would refuse.
func (s *script) unfollowed(states []state, command syntax.Command) {
	s.object(unsure("the guard follows only lists, pipes, if, and for over words"))
	syntax.Walk(command, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			states = s.statement(states, node).all()
			return false
		case *syntax.Word:
			for _, at := range states {
				s.inspect(at, node)
			}
			return false
		}
		return true
	})
}

func isHarmless(redirect *syntax.Redirect) bool {
	target := redirect.Word.Lit()
	discards := target == os.DevNull && redirect.Hdoc == nil
	joinsOutputs := redirect.Op == syntax.DplOut && (target == "1" || target == "2")
	isOfOutput := redirect.N == nil || redirect.N.Value == "1" || redirect.N.Value == "2"
	return isOfOutput && (discards || joinsOutputs)
}

func (s *script) redirect(at state, redirect *syntax.Redirect) error {
	if isHarmless(redirect) {
		return nil
	}
	switch {
	case redirect.N != nil:
		// A name before the sign would set a variable.
	case redirect.Op == syntax.RdrIn:
		for _, path := range s.expand(at, redirect.Word) {
			s.object(gravest(checkKnown(path), s.rules.checkRead(at.dir, path)))
		}
		return nil
	case redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc || redirect.Op == syntax.WordHdoc:
		s.inspect(at, redirect.Word)
		if redirect.Hdoc != nil {
			s.inspect(at, redirect.Hdoc)
			s.object(checkCode(s.sourceOf(redirect.Hdoc)))
		}
		return unsure("the command is given a text of its own as input")
	}
	return fmt.Errorf("commands may not redirect to files; write the plan with the %s tool", s.rules.Host.Tools().Write)
}

func (s *script) call(at state, call *syntax.CallExpr) outcome {
	words := s.expand(at, call.Args...)
	for _, assignment := range call.Assigns {
		at = s.assign(at, assignment)
	}
	if len(call.Args) == 0 {
		return either([]state{at})
	}
	if len(call.Assigns) > 0 || len(words) == 0 {
		s.object(unsure("a variable can change what a command does"))
	}
	switch {
	case len(words) == 0:
	case words[0] == "cd":
		return s.changeFolder(at, words[1:])
	case words[0] == "read":
		s.object(unsure("the guard cannot tell what read will be given"))
		for _, name := range slices.DeleteFunc(words[1:], func(word string) bool { return !syntax.ValidName(word) }) {
			at = s.bind(at, name, unknown)
		}
	default:
		s.object(s.rules.checkCommand(at.dir, words, s.piped[call]))
	}
	return either([]state{at})
}

// changeFolder follows a cd only where it is sure to work, since the commands after it are judged from there.
func (s *script) changeFolder(at state, args []string) outcome {
	if len(args) != 1 || args[0] == "" || strings.ContainsAny(args[0][:1], "-+") || checkKnown(args[0]) != nil {
		s.object(errors.New("cd must name one folder"))
		return outcome{}
	}
	written := args[0]
	target := project.Resolve(at.dir, written)
	spelled := filepath.Clean(written)
	if !filepath.IsAbs(written) {
		spelled = filepath.Join(at.dir, written)
	}
	s.object(s.rules.checkRead(at.dir, written))
	// The dot makes the look-up fail for a folder that may not be entered.
	if _, err := os.Stat(target + "/."); err != nil || spelled != target {
		s.object(fmt.Errorf("%s is no folder in %s, or is reached through a link", written, at.dir))
	}
	if os.Getenv("CDPATH") != "" && !filepath.IsAbs(written) {
		s.object(errors.New("CDPATH is set, so give cd a whole path"))
	}
	at.dir = target
	return outcome{passed: []state{at}}
}
