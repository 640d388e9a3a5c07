package setup

import (
	"fmt"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/userfile"
	"mull/internal/host"
)

const jsonSection = "mcpServers"

// jsonServers is the format that most agents list their servers in.
type jsonServers struct{ source jsondoc.Source }

func parseJSONServers(file userfile.File) (serverList, error) {
	source, err := jsondoc.SourceOf(file)
	if err != nil {
		return nil, err
	}
	if section := source.Get(jsonSection); section.Type != gjson.Null && !section.IsObject() {
		return nil, fmt.Errorf("%q is not an object", jsonSection)
	}
	return jsonServers{source}, nil
}

func (s jsonServers) hasSection() bool { return s.source.Get(jsonSection).Exists() }

func (s jsonServers) entry() *serverEntry {
	found := s.source.Get(jsonSection, host.ServerName)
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
		return string(s.source.Put(program, jsonSection, host.ServerName, "command")), nil
	}
	entry := jsondoc.Empty.Set("type", "stdio").Set("command", program).Set("args", []string{"mcp"})
	return string(s.source.Put(entry, jsonSection, host.ServerName)), nil
}

func (s jsonServers) without(dropSection bool) (string, error) {
	edited := s.source.Remove(jsonSection, host.ServerName)
	if dropSection && edited.IsEmpty(jsonSection) {
		edited = edited.Remove(jsonSection)
	}
	return string(edited), nil
}
