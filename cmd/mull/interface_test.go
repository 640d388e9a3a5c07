package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
)

// "make docs" adds what is new to the list. Nothing is ever taken off it.
func TestTheInterfaceOnlyGrows(t *testing.T) {
	const list = "../../testdata/interface.txt"
	p := newPast(t)
	offered := takeTour(p)
	for _, name := range slices.Concat(commandsAndFlags(), wiring(p), exportedNames(t), optionalFields(t)) {
		offered[name] = true
	}
	data, err := os.ReadFile(list)
	p.Must(err)
	promised := map[string]bool{}
	for line := range strings.Lines(string(data)) {
		if promised[strings.TrimSpace(line)] = true; !offered[strings.TrimSpace(line)] {
			t.Errorf("programs may rely on this, and it is gone: %s", line)
		}
	}
	known := len(promised)
	if maps.Copy(promised, offered); len(promised) > known && os.Getenv("UPDATE_DOCS") == "" {
		t.Errorf("%s lacks %d names; run: make docs", list, len(promised)-known)
	} else if len(promised) > known {
		p.Must(os.WriteFile(list, []byte(strings.Join(slices.Sorted(maps.Keys(promised)), "\n")+"\n"), 0o600))
	}
}

func commandsAndFlags() (names []string) {
	for _, cmd := range everyCommand(new(cli).rootCommand()) {
		names = append(names, "command "+cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { names = append(names, "flag "+cmd.CommandPath()+" --"+flag.Name) })
	}
	return names
}

// wiring lists the hooks that setup installed, the actions that keys can be given, and the MCP tools.
func wiring(p past) (names []string) {
	for event, groups := range gjson.Get(p.Read(".claude/settings.json"), "hooks").Map() {
		for _, group := range groups.Array() {
			names = append(names, strings.TrimSpace("hook "+event+" "+group.Get("matcher").Str))
		}
	}
	keys, err := os.ReadFile("../../docs/browser.md") // whose table is made from the code
	p.Must(err)
	for line := range strings.Lines(string(keys)) {
		if cells := strings.Split(line, " | "); len(cells) == 3 && strings.HasPrefix(cells[2], "`") {
			names = append(names, "setting keys."+strings.Trim(cells[2], "` |\n"))
		}
	}
	listed, err := connectMCP(p.Home, "any").session.ListTools(p.T.Context(), nil)
	p.Must(err)
	for _, tool := range listed.Tools {
		for argument := range gjson.GetBytes(jsondoc.Marshal(tool.InputSchema), "properties").Map() {
			names = append(names, "mcp "+tool.Name+" "+argument)
		}
	}
	return names
}

// exportsIn parses the files, tests aside, and keeps what they export.
func exportsIn(t *testing.T, pattern string) (files []*ast.File) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		Equal(t, "parsing "+path, err, nil)
		ast.FileExports(file)
		files = append(files, file)
	}
	return files
}

var optionalTag = regexp.MustCompile(`json:"(\w+),omit`)

// optionalFields are read from the types, since no tour meets every case in which one is printed.
func optionalFields(t *testing.T) (names []string) {
	for _, file := range slices.Concat(exportsIn(t, "../../*/*.go"), exportsIn(t, "../../internal/*/*.go"), exportsIn(t, "../../internal/*/*/*.go")) {
		for node := range ast.Preorder(file) {
			owner, ok := node.(*ast.TypeSpec)
			if !ok {
				continue
			}
			for inner := range ast.Preorder(owner) {
				if tag, ok := inner.(*ast.BasicLit); ok && optionalTag.MatchString(tag.Value) {
					names = append(names, "optional "+file.Name.Name+"."+owner.Name.Name+" ."+optionalTag.FindStringSubmatch(tag.Value)[1])
				}
			}
		}
	}
	return names
}

func exportedNames(t *testing.T) (names []string) {
	for _, file := range exportsIn(t, "../../*/*.go") {
		add := func(owner string, idents ...*ast.Ident) {
			for _, ident := range idents {
				if owner == "" || ast.IsExported(owner) {
					names = append(names, strings.Replace("go "+file.Name.Name+"."+owner+"."+ident.Name, "..", ".", 1))
				}
			}
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				add(receiverOf(node), node.Name)
			case *ast.ValueSpec:
				add("", node.Names...)
			case *ast.TypeSpec:
				add("", node.Name)
				if fields, ok := node.Type.(*ast.StructType); ok {
					for _, field := range fields.Fields.List {
						add(node.Name.Name, field.Names...)
					}
				}
			default:
				return true
			}
			return false
		})
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "._") })
}

func receiverOf(function *ast.FuncDecl) string {
	if function.Recv != nil {
		for node := range ast.Preorder(function.Recv.List[0].Type) {
			if ident, ok := node.(*ast.Ident); ok {
				return ident.Name
			}
		}
	}
	return ""
}
