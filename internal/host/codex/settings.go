package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/project/config"
	"mull/internal/text"
)

// settings are the values of config.toml as they are written, by their dotted names.
// They are read line by line, since every hook starts this package and must not pay for a TOML library.
type settings map[string]string

var quotedText = text.Pattern(`"([^"]*)"|'([^']*)'`)

func (h Host) settingsPath() string { return filepath.Join(h.Dir, "config.toml") }

// readSettings takes what it can of a damaged file. Codex itself refuses to start with that, and says why.
func (h Host) readSettings() settings {
	file, _ := userfile.Read(h.settingsPath())
	return parseSettings(file.Lines())
}

func parseSettings(content string) settings {
	s := settings{}
	table := ""
	for content != "" {
		var line string
		line, content, _ = strings.Cut(content, "\n")
		line = strings.TrimSpace(line)
		if heading, isHeading := strings.CutPrefix(line, "["); isHeading {
			table = heading[:max(0, strings.LastIndex(heading, "]"))] + "."
			continue
		}
		key, value, isSetting := strings.Cut(line, "=")
		if !isSetting || strings.HasPrefix(line, "#") {
			continue
		}
		value = strings.TrimSpace(value)
		if end := missingEnd(value); end != "" {
			var more string
			more, content, _ = strings.Cut(content, end)
			value += more + end
		}
		s[table+strings.TrimSpace(key)] = value
	}
	return s
}

// missingEnd returns what closes a text or a list that goes on in the next line, or "".
func missingEnd(value string) string {
	for _, quotes := range []string{`"""`, "'''"} {
		if strings.HasPrefix(value, quotes) && strings.Count(value, quotes) == 1 {
			return quotes
		}
	}
	if strings.HasPrefix(value, "[") && !strings.Contains(value, "]") {
		return "]"
	}
	return ""
}

// texts returns what is quoted in a setting.
func (s settings) texts(name string) (found []string) {
	for _, match := range quotedText().FindAllStringSubmatch(s[name], -1) {
		found = append(found, match[1]+match[2])
	}
	return found
}

func (s settings) text(name string) string { return cmp.Or(s.texts(name)...) }

// word returns a setting that is a number, true or false, without its comment.
func (s settings) word(name string) string {
	value, _, _ := strings.Cut(s[name], "#")
	return strings.TrimSpace(value)
}

// PolicyAt has the user's model take the place of mull's defaults, which are another maker's.
func (h Host) PolicyAt(host.Place) host.Policy {
	model := cmp.Or(h.readSettings().text("model"), host.DefaultModel)
	return host.Policy{Pin: host.Pin{Model: model, Setting: config.CodexModel}}
}

// modelFlags leaves the choice to Codex unless the user has named one of its models.
func modelFlags(model string) []string {
	if model == "" || model == host.DefaultModel || slices.Contains(host.ClaudeModels, model) {
		return nil
	}
	return []string{"--model=" + model}
}
