package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Invocation is one program that a command line would start.
type Invocation struct {
	// layers has the whole command first, and then what is left as each wrapper is taken off.
	layers [][]string
	// After are those that must succeed before this one starts.
	After []*Invocation
	// Unsure is set if the line can succeed with this one skipped, or still running.
	Unsure bool
}

// Invocations returns all that a line would start, wherever in the line they stand. Quoted text is no command.
func Invocations(line string) []*Invocation {
	var f finder
	f.script(line[:min(len(line), maxLine)], setting{})
	return f.found
}

type finder struct{ found []*Invocation }

// setting is what a part of a line inherits from the rest.
type setting struct {
	after    []*Invocation
	wrappers [][]string
	nesting  int
	unsure   bool
}

func (s setting) following(earlier []*Invocation) setting {
	s.after = slices.Concat(s.after, earlier)
	return s
}

// script, like the methods below it, returns the invocations whose success is taken to follow from its own.
func (f *finder) script(source string, in setting) []*Invocation {
	parser := syntax.NewParser()
	file, err := parser.Parse(strings.NewReader(source), "")
	if err != nil {
		file, err = parser.Parse(strings.NewReader(requote(source)), "")
	}
	if err != nil {
		return nil
	}
	return f.list(file.Stmts, in)
}

func (f *finder) list(stmts []*syntax.Stmt, in setting) (implied []*Invocation) {
	stopsAtFailure := false
	for _, stmt := range stmts {
		implied = f.stmt(stmt, in)
		either, isBinary := stmt.Cmd.(*syntax.BinaryCmd)
		if stopsAtFailure || isBinary && either.Op == syntax.OrStmt {
			in = in.following(implied)
		}
		stopsAtFailure = stopsAtFailure || slices.ContainsFunc(implied, setsErrexit)
	}
	return implied
}

func setsErrexit(i *Invocation) bool { return i.inner()[0] == "set" && hasShortFlag(i.inner(), 'e') }

func (f *finder) stmt(stmt *syntax.Stmt, in setting) []*Invocation {
	if len(f.found) >= maxSteps {
		return nil
	}
	for _, r := range stmt.Redirs {
		f.within(r, in)
	}
	in.unsure = in.unsure || stmt.Background
	implied := f.command(stmt, in)
	if stmt.Negated || stmt.Background {
		return nil
	}
	return implied
}

func (f *finder) command(stmt *syntax.Stmt, in setting) []*Invocation {
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		f.within(cmd, in)
		return f.call(wordsOfCall(cmd), redirect(stmt.Redirs, &wiring{}), in)
	case *syntax.BinaryCmd:
		return f.binary(cmd, in)
	case *syntax.Block:
		return f.list(cmd.Stmts, in)
	case *syntax.Subshell:
		return f.list(cmd.Stmts, in)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return f.stmt(cmd.Stmt, in)
		}
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			f.list(cmd.Then, in.following(f.list(cmd.Cond, in)))
		}
	default:
		f.within(cmd, in)
	}
	return nil
}

// binary lets a check count through a pipe, since "npm test | tail && git commit" is how agents write a chain.
func (f *finder) binary(cmd *syntax.BinaryCmd, in setting) []*Invocation {
	left := f.stmt(cmd.X, in)
	switch cmd.Op {
	case syntax.AndStmt:
		return slices.Concat(left, f.stmt(cmd.Y, in.following(left)))
	case syntax.OrStmt:
		in.unsure = true
		f.stmt(cmd.Y, in)
		if endsInFailure(cmd.Y) {
			return left
		}
		return nil
	}
	return slices.Concat(left, f.stmt(cmd.Y, in))
}

// within finds the statements inside a node, such as a loop's body or a "$(…)".
func (f *finder) within(node syntax.Node, in setting) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		stmt, isStatement := inner.(*syntax.Stmt)
		if isStatement {
			f.stmt(stmt, in)
		}
		return !isStatement
	})
}

func wordsOfCall(call *syntax.CallExpr) (words []string) {
	for _, assign := range call.Assigns {
		if assign.Name != nil {
			words = append(words, assign.Name.Value+"="+spell(assign.Value))
		}
	}
	return append(words, spellAll(call.Args)...)
}

func (f *finder) call(words []string, input string, in setting) []*Invocation {
	own := layersOf(words)
	if len(own) == 0 {
		return nil
	}
	invocation := &Invocation{layers: slices.Concat(in.wrappers, own), After: in.after, Unsure: in.unsure}
	f.found = append(f.found, invocation)
	implied := []*Invocation{invocation}
	if script := scriptOf(invocation.inner(), input); script != "" && in.nesting < maxNesting {
		in.nesting++
		in.wrappers = invocation.layers[:len(invocation.layers)-1]
		implied = append(implied, f.script(script, in)...)
	}
	return implied
}

func (i *Invocation) inner() []string { return i.layers[len(i.layers)-1] }

// layersOf takes off one wrapper at a time. A variable that is set for the command is a layer too.
func layersOf(words []string) (layers [][]string) {
	const mostLayers = 32
	for len(words) > 0 && len(layers) < mostLayers {
		layers = append(layers, words)
		switch {
		case isAssignment(words[0]):
			words = words[1:]
		case shells.has(programName(words[0])) && len(words) > 1 && !isFlag(words[1]):
			words = words[1:]
		case programName(words[0]) == "python" && isFlag(first(words[1:])) && slices.Contains(words, "-m"):
			words = words[slices.Index(words, "-m")+1:]
		case programName(words[0]) == "find" && slices.Contains(words, "-exec"):
			words = words[slices.Index(words, "-exec")+1:]
		default:
			words, _ = unwrapOnce(words)
		}
	}
	return layers
}

// scriptOf returns the text that a shell, or eval, is given to run.
func scriptOf(words []string, input string) string {
	switch name := programName(words[0]); {
	case name == "eval":
		return strings.Join(words[1:], " ")
	case shells.has(name):
		return inlineScript(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "--" }), input)
	}
	return ""
}

// Words cuts a line into words as a shell would, and expands nothing.
func Words(line string) (words []string, err error) {
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(line)) {
		if err != nil {
			return nil, errors.New("a quote is not closed, or a sign such as ( or | needs quotes")
		}
		words = append(words, spell(word))
	}
	return words, nil
}
