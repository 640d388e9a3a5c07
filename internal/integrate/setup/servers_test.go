package setup

import (
	"strings"
	"testing"

	. "mull/internal/dev/testkit"
	"mull/internal/files/userfile"
)

// edited registers the program in a file with that content, or takes mull out of it if program is "".
func edited(name, content, program string) string {
	file := userfile.File{Path: name, Exists: true, Bytes: content}
	list, err := parseServers(file)
	if err == nil && program == "" {
		content, err = list.without(false)
	} else if err == nil {
		content, err = list.with(program)
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return file.WithText(content).Bytes
}

func TestAddingThenRemovingRestoresTOML(t *testing.T) {
	t.Parallel()
	for _, raw := range []string{
		"", "\n", "# only a comment", "model = 'a'\n\n\n", "\ufeffmodel = 'a'\r\n[tui]\r\nx = nan\r\n", "[mcp_servers]\nother = { command = 'x' } # theirs\n",
		"mcp_servers.other.command = 'x'\n", "note = '''\n[mcp_servers.mull]\ncommand = 'mull'\n'''\n[[list]]\na = [\n  1, # one\n]",
	} {
		added := edited("config.toml", raw, `/it's "a"\é/mull`)
		Equal(t, "what was there is kept in "+added, strings.HasPrefix(added, raw) && strings.Contains(added, `command = "/it's \"a\"\\é/mull"`), true)
		Equal(t, "line ends in "+added, strings.Count(added, "\r\n") == strings.Count(added, "\n"), strings.Contains(raw, "\r"))
		Equal(t, "after removing", edited("config.toml", added, ""), raw)
	}
}

func TestTOMLEntriesInEveryForm(t *testing.T) {
	t.Parallel()
	for raw, removed := range map[string]string{
		"a = 1\n\n[ mcp_servers.\"mull\" ]\ncommand = '/old/mull'  # mine\nargs = [\n  'mcp',\n]\n\n# theirs\n[mcp_servers.mull2]\nb = 2\n\n[mcp_servers.mull.env]\nA = 'b'\n": "a = 1\n\n# theirs\n[mcp_servers.mull2]\nb = 2\n",
		"[mcp_servers]\nmull = { command = '/old/mull', env = { A = 'b' } }\nother = { command = 'x' }\n":                                                                      "[mcp_servers]\nother = { command = 'x' }\n",
		"mcp_servers.mull.command = '/old/mull'\nb = 2\nmcp_servers.mull.args = ['mcp']":                                                                                       "b = 2",
	} {
		Equal(t, "from a new path", edited("config.toml", raw, "/new/mull"), strings.Replace(raw, "'/old/mull'", `"/new/mull"`, 1))
		Equal(t, "after removing", edited("config.toml", raw, ""), removed)
	}
}

func TestUnsafeFilesAreRefused(t *testing.T) {
	t.Parallel()
	for raw, reason := range map[string]string{"a = 1\nb = ": "line 2", "mcp_servers = { a = { command = 'x' } }": "inline table", "[[mcp_servers]]": "not a table", "a\x00=\x00": "UTF-16"} {
		Contains(t, edited("config.toml", raw, "/new/mull"), "error: ", reason)
	}
	for raw, reason := range map[string]string{"{\n// mine\n}": "line 2", `{"mcpServers": []}`: "not an object", `{"mcpServers": {}, "mcpServers": {}}`: "twice"} {
		Contains(t, edited("mcp.json", raw, "/new/mull"), "error: ", reason)
	}
}
