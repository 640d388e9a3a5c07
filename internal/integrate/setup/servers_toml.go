package setup

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"mull/internal/files/jsondoc"
	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/project/config"
)

const tomlSection = "mcp_servers"

// tomlServers is Codex's format. No library edits TOML in place,
// so this cuts the text at the parser's offsets and then checks the result.
type tomlServers struct {
	source string
	values map[string]any
}

func parseTOMLServers(file userfile.File) (serverList, error) {
	source, err := file.Text()
	if err != nil {
		return nil, err
	}
	return parseTOML(source)
}

func parseTOML(source string) (tomlServers, error) {
	s := tomlServers{source: source, values: map[string]any{}}
	err := toml.Unmarshal([]byte(source), &s.values)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return s, fmt.Errorf("invalid TOML on line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if err == nil && s.hasSection() && s.servers() == nil {
		return s, fmt.Errorf("%q is not a table", tomlSection)
	}
	return s, err
}

func (s tomlServers) hasSection() bool { return s.values[tomlSection] != nil }

func (s tomlServers) servers() map[string]any {
	servers, _ := s.values[tomlSection].(map[string]any)
	return servers
}

func (s tomlServers) entry() *serverEntry {
	found := s.servers()[host.ServerName]
	if found == nil {
		return nil
	}
	table, _ := found.(map[string]any)
	command, _ := table["command"].(string)
	args, _ := table["args"].([]any)
	entry := &serverEntry{command: command}
	for _, arg := range args {
		entry.args = append(entry.args, fmt.Sprint(arg))
	}
	return entry
}

func (s tomlServers) with(program string) (string, error) {
	quoted := string(jsondoc.Marshal(program)) // A JSON string is a TOML one too.
	for _, key := range s.keys() {
		if slices.Equal(key.path, []string{tomlSection, host.ServerName, "command"}) {
			return s.checked(s.source[:key.valueStart]+quoted+s.source[key.end:], program)
		}
	}
	newline := "\n"
	if strings.Contains(s.source, "\r\n") {
		newline = "\r\n"
	}
	table := strings.Join([]string{
		"[" + tomlSection + "." + host.ServerName + "]",
		"command = " + quoted,
		`args = ["mcp"]`,
		// Codex passes its servers few variables unless they are named.
		`env_vars = ["` + strings.Join(config.DirVariables, `", "`) + `"]`,
	}, newline)
	// A blank line goes above the table, and the file ends with a line end only if it did before.
	switch {
	case s.source == "":
		return s.checked(table+newline, program)
	case strings.HasSuffix(s.source, "\n"):
		return s.checked(s.source+newline+table+newline, program)
	default:
		return s.checked(s.source+newline+newline+table, program)
	}
}

// without takes the entry's sub-tables too, since Codex refuses a server that has no command. Lines of comment stay.
func (s tomlServers) without(bool) (string, error) {
	edited := s.source
	for _, key := range slices.Backward(s.keys()) {
		isMulls := len(key.path) >= 2 && key.path[0] == tomlSection && key.path[1] == host.ServerName
		if isMulls && !key.isInline {
			edited = removeLinesOf(key, edited)
		}
	}
	return s.checked(edited, "")
}

// removeLinesOf removes a key's whole lines, and the blank line above a table's header.
func removeLinesOf(key tomlKey, source string) string {
	lineStart := strings.LastIndexByte(source[:key.start], '\n') + 1
	above := source[:lineStart]
	if trimmed := trimLineEnd(above); key.isHeader && (trimmed == "" || strings.HasSuffix(trimmed, "\n")) {
		above = trimmed
	}
	_, below, hadLineEnd := strings.Cut(source[key.end:], "\n")
	if !hadLineEnd {
		return trimLineEnd(above)
	}
	return above + below
}

func trimLineEnd(s string) string { return strings.TrimSuffix(strings.TrimSuffix(s, "\n"), "\r") }

// checked returns the edited text if mull's entry has that command, or is gone for "", and all else means what it did.
func (s tomlServers) checked(edited, command string) (string, error) {
	after, err := parseTOML(edited)
	entry := after.entry()
	entryIsRight := entry == nil
	if command != "" {
		entryIsRight = entry != nil && entry.command == command
	}
	if err != nil || !entryIsRight || !bytes.Equal(after.allButMull(), s.allButMull()) {
		return "", fmt.Errorf("%q is written in a form that mull cannot safely change, such as one inline table", tomlSection)
	}
	return edited, nil
}

// allButMull returns the rest of the file in one spelling, for comparing.
func (s tomlServers) allButMull() []byte {
	servers := maps.Clone(s.servers())
	delete(servers, host.ServerName)
	values := maps.Clone(s.values)
	delete(values, tomlSection)
	if len(servers) > 0 {
		values[tomlSection] = servers
	}
	data, _ := toml.Marshal(values) // It encodes whatever it has decoded.
	return data
}

// tomlKey is a table's header, or a key with its value.
type tomlKey struct {
	// path starts at the top of the file.
	path []string
	// start, valueStart and end are offsets in the source. A header has no value.
	start, valueStart, end int
	isHeader               bool
	// isInline is set for a member of an inline table, which has no line of its own.
	isInline bool
}

// keys returns every header and key, in the order of the file.
func (s tomlServers) keys() []tomlKey {
	var keys []tomlKey
	var table []string
	var parser unstable.Parser
	parser.Reset([]byte(s.source))
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			keys = append(keys, keyWithMembers(node, table, false)...)
			continue
		}
		header := locateKey(node, nil)
		header.isHeader = true
		keys = append(keys, header)
		table = header.path
	}
	return keys
}

// keyWithMembers returns a key, and then the members of its value if that is an inline table.
func keyWithMembers(node *unstable.Node, parent []string, isInline bool) []tomlKey {
	key := locateKey(node, parent)
	key.isInline = isInline
	key.valueStart = int(node.Value().Raw.Offset)
	key.end = int(node.Raw.Offset + node.Raw.Length)
	keys := []tomlKey{key}
	if node.Value().Kind != unstable.InlineTable {
		return keys
	}
	members := node.Value().Children()
	for members.Next() {
		keys = append(keys, keyWithMembers(members.Node(), key.path, true)...)
	}
	return keys
}

// locateKey returns a node's path, and the place of the last part of its dotted name.
func locateKey(node *unstable.Node, parent []string) tomlKey {
	key := tomlKey{path: slices.Clone(parent)}
	parts := node.Key()
	for parts.Next() {
		part := parts.Node()
		key.path = append(key.path, string(part.Data))
		key.start = int(part.Raw.Offset)
		key.end = int(part.Raw.Offset + part.Raw.Length)
	}
	return key
}
