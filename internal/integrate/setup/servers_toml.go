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
)

const tomlSection = "mcp_servers"

// tomlServers is Codex's file. No library edits TOML in place, so this cuts at the parser's offsets and checks the result.
type tomlServers struct {
	bom, source string
	values      map[string]any
}

func parseTOMLServers(raw string) (serverList, error) { return parseTOML(raw) }

func parseTOML(raw string) (tomlServers, error) {
	if strings.ContainsRune(raw, 0) {
		return tomlServers{}, errors.New("it is UTF-16; save it as UTF-8")
	}
	source := strings.TrimPrefix(raw, "\ufeff")
	s := tomlServers{raw[:len(raw)-len(source)], source, map[string]any{}}
	err := toml.Unmarshal([]byte(source), &s.values)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return s, fmt.Errorf("invalid TOML on line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
	} else if err == nil && s.hasSection() && s.servers() == nil {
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
	if s.servers()[serverName] == nil {
		return nil
	}
	table, _ := s.servers()[serverName].(map[string]any)
	command, _ := table["command"].(string)
	args, _ := table["args"].([]any)
	entry := &serverEntry{command: command}
	for _, arg := range args {
		entry.args = append(entry.args, fmt.Sprint(arg))
	}
	return entry
}

func (s tomlServers) with(program string) (string, error) {
	quoted := string(jsondoc.Marshal(program)) // a JSON string is a TOML one too
	for _, key := range s.keys() {
		if slices.Equal(key.path, []string{tomlSection, serverName, "command"}) {
			return s.checked(s.source[:key.value]+quoted+s.source[key.end:], program)
		}
	}
	newline := "\n"
	if strings.Contains(s.source, "\r\n") {
		newline = "\r\n"
	}
	table := strings.Join([]string{
		"[" + tomlSection + "." + serverName + "]", "command = " + quoted, `args = ["mcp"]`,
		// Codex passes its servers few variables, and these say where mull's files are.
		`env_vars = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "REFLECTION_BASE", "XDG_CONFIG_HOME", "XDG_STATE_HOME"]`,
	}, newline)
	switch {
	case s.source == "":
		return s.checked(table+newline, program)
	case strings.HasSuffix(s.source, "\n"):
		return s.checked(s.source+newline+table+newline, program)
	}
	return s.checked(s.source+newline+newline+table, program)
}

// without takes the entry's sub-tables too, since Codex refuses a server that has no command. Lines of comment stay.
func (s tomlServers) without(bool) (string, error) {
	edited := s.source
	dropLineEnd := func(s string) string { return strings.TrimSuffix(strings.TrimSuffix(s, "\n"), "\r") }
	for _, key := range slices.Backward(s.keys()) {
		if key.inline || len(key.path) < 2 || key.path[0] != tomlSection || key.path[1] != serverName {
			continue
		}
		before := edited[:strings.LastIndexByte(edited[:key.start], '\n')+1]
		_, after, ended := strings.Cut(edited[key.end:], "\n")
		if key.header && strings.HasSuffix("\n"+dropLineEnd(before), "\n") {
			before = dropLineEnd(before) // the blank line above it
		}
		if edited = before + after; !ended {
			edited = dropLineEnd(edited)
		}
	}
	return s.checked(edited, "")
}

// checked returns the edited file if mull's entry has that command, "" for no entry, and all else means what it did.
func (s tomlServers) checked(edited, command string) (string, error) {
	after, err := parseTOML(edited)
	if entry := after.entry(); err != nil || (entry == nil) != (command == "") || entry != nil && entry.command != command || !bytes.Equal(after.others(), s.others()) {
		return "", fmt.Errorf("%q is written in a form that mull cannot safely change, such as one inline table", tomlSection)
	}
	return s.bom + edited, nil
}

// others is all but mull's entry, in one spelling.
func (s tomlServers) others() []byte {
	values, servers := maps.Clone(s.values), maps.Clone(s.servers())
	delete(servers, serverName)
	if values[tomlSection] = servers; len(servers) == 0 {
		delete(values, tomlSection)
	}
	data, _ := toml.Marshal(values)
	return data
}

// tomlKey is a table's header or a key with its value, by its full path and its offsets.
type tomlKey struct {
	path              []string
	start, value, end int
	header, inline    bool
}

func (s tomlServers) keys() (keys []tomlKey) {
	var visit func(node *unstable.Node, parent []string, inline bool) tomlKey
	visit = func(node *unstable.Node, parent []string, inline bool) tomlKey {
		key := tomlKey{path: slices.Clone(parent), header: node.Kind != unstable.KeyValue, inline: inline}
		for parts := node.Key(); parts.Next(); {
			part := parts.Node()
			key.path, key.start, key.end = append(key.path, string(part.Data)), int(part.Raw.Offset), int(part.Raw.Offset+part.Raw.Length)
		}
		if !key.header {
			key.value, key.end = int(node.Value().Raw.Offset), int(node.Raw.Offset+node.Raw.Length)
		}
		if keys = append(keys, key); !key.header && node.Value().Kind == unstable.InlineTable {
			for members := node.Value().Children(); members.Next(); {
				visit(members.Node(), key.path, true)
			}
		}
		return key
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(s.source)); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(node, table, false)
		} else {
			table = visit(node, nil, false).path
		}
	}
	return keys
}
