package setup

import (
	"fmt"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
)

const jsonSection = "mcpServers"

// jsonServers is the file of Claude Code or Cursor.
type jsonServers struct{ jsondoc.Source }

func parseJSONServers(raw string) (serverList, error) {
	source, err := jsondoc.ParseSource([]byte(raw))
	if err != nil {
		return nil, err
	}
	if section := source.Get(jsonSection); section.Type != gjson.Null && !section.IsObject() {
		return nil, fmt.Errorf("%q is not an object", jsonSection)
	}
	return jsonServers{source}, nil
}

func (s jsonServers) hasSection() bool { return s.Get(jsonSection).Exists() }

func (s jsonServers) entry() *serverEntry {
	found := s.Get(jsonSection, serverName)
	if !found.Exists() {
		return nil
	}
	entry := &serverEntry{command: found.Get("command").Str}
	for _, arg := range found.Get("args").Array() {
		entry.args = append(entry.args, arg.Str)
	}
	return entry
}

func (s jsonServers) with(program string) (string, error) {
	if s.entry() != nil {
		return string(s.Put(program, jsonSection, serverName, "command")), nil
	}
	return string(s.Put(jsondoc.Empty.Set("type", "stdio").Set("command", program).Set("args", []string{"mcp"}), jsonSection, serverName)), nil
}

func (s jsonServers) without(section bool) (string, error) {
	edited := s.Remove(jsonSection, serverName)
	if section && isEmpty(edited.Get(jsonSection)) {
		edited = edited.Remove(jsonSection)
	}
	return string(edited), nil
}
