package claude

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mull/internal/host"
	"mull/internal/project"
)

const (
	userFile    = ".claude/settings.json"
	sharedFile  = "shop/.claude/settings.json"
	localFile   = "shop/.claude/settings.local.json"
	managedFile = "managed/managed-settings.json"
	stateFile   = ".claude.json"
	trustsShop  = `{"projects": {"HOME/shop": {"hasTrustDialogAccepted": true}}}`
)

// files maps paths below a home folder to their texts, in which HOME stands for that folder.
type files map[string]string

// layOut makes a home with a repository, and returns the place of a user who is in its folder src.
func layOut(t *testing.T, texts files) (h Host, place host.Place, home string) {
	t.Helper()
	home = project.RealPath(t.TempDir())
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "CLAUDE") || strings.HasPrefix(name, "ANTHROPIC") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", home)
	for _, each := range []files{{"shop/.git/HEAD": "ref: refs/heads/main\n", "shop/src/cart.ts": ""}, texts} {
		for name, content := range each {
			path := filepath.Join(home, name)
			content = strings.ReplaceAll(content, "HOME", home)
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
	}
	root := home + "/shop"
	place = host.Place{Project: project.Project{Root: root, Identity: root, Dir: root + "/src"}}
	return Host{Dir: home + "/.claude", managedDir: home + "/managed"}, place, home
}

func denying(rule string) string { return fmt.Sprintf(`{"permissions": {"deny": [%q]}}`, rule) }

func TestWhatADenyRuleCovers(t *testing.T) {
	for _, c := range []struct{ file, settings, covered, open string }{
		{sharedFile, denying("Read(./vault/**)"), "vault/a/key", "vaults/key"},
		{sharedFile, denying("Read(vault)"), "src/vault/key", "src/vault.ts"},
		{sharedFile, denying("Read(/vault/)"), "Vault/key", "src/vault/key"},
		{sharedFile, denying("Read(config/*.pem)"), "config/a.pem", "config/a.ts"},
		{sharedFile, denying("Read({a,b}.txt)"), "{a,b}.txt", "a.txt"},
		{sharedFile, "\ufeff" + denying("Read(key)") + "\r\n", "key", "keys"},
		{sharedFile, `{"permissions": {"ask": ["Read(key)", "Read"], "deny": ["Edit(lock)"]}}`, "key", "lock"},
		{localFile, denying("Read(~/shop/key)"), "key", "src/key"},
		{"shop/src/.claude/settings.json", denying("Read(./a/key)"), "src/a/key", "a/key"},
		{userFile, denying("Read(*.pem)"), "src/a.pem", "../a.pem"},
		{userFile, denying("Read(/key)"), "../.claude/key", "key"},
		{managedFile, denying("Read(/HOME/shop/key)"), "key", "src/key"},
		{"managed/managed-settings.d/1.json", denying("Read(**/key)"), "src/key", "src/cart.ts"},
	} {
		h, place, _ := layOut(t, files{c.file: c.settings})
		denied := h.PolicyAt(place).Denied
		if !denied.CoversFile(place.Project.Root, c.covered) || denied.CoversFile(place.Project.Root, c.open) {
			t.Errorf("%s in %s must cover %s and not %s: %q", c.settings, c.file, c.covered, c.open, denied.Files)
		}
	}
}

func TestWhatTurnsHooksOff(t *testing.T) {
	for _, c := range []struct{ file, settings, named string }{
		{managedFile, `{"allowManagedHooksOnly": true}`, "allowManagedHooksOnly"},
		{managedFile, `{"strictPluginOnlyCustomization": ["skills", "hooks"]}`, "strictPluginOnlyCustomization"},
		{"managed/managed-settings.d/1.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{".claude/remote-settings.json", `{"disableAllHooks": true}`, "remote-settings.json"},
		{userFile, `{"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}`, "safe mode"},
		{userFile, `{"env": {"CLAUDE_CODE_SIMPLE": true}}`, "bare mode"},
		{userFile, `{"env": {"CLAUDE_CODE_SAFE_MODE": "0"}}`, "<nil>"},
		{userFile, `{"disableAllHooks": true, "allowManagedHooksOnly": true}`, "<nil>"},
		{managedFile, `{"disableAllHooks": false, "strictPluginOnlyCustomization": ["skills"]}`, "<nil>"},
		{sharedFile, `{"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}`, "<nil>"},
	} {
		h, place, _ := layOut(t, files{c.file: c.settings})
		if got := fmt.Sprint(h.PolicyAt(place).NoHooks); !strings.Contains(got, c.named) {
			t.Errorf("%s in %s: got %s, want %s", c.settings, c.file, got, c.named)
		}
	}
}

func TestWhichFoldersAreTrusted(t *testing.T) {
	for name, c := range map[string]struct {
		state, sessionDir string
		trusted           bool
	}{
		"never opened":                {},
		"accepted":                    {state: trustsShop, trusted: true},
		"not accepted":                {state: strings.ReplaceAll(trustsShop, "true", "false")},
		"a folder above a repository": {state: strings.ReplaceAll(trustsShop, "/shop", "")},
		"only a subfolder":            {state: strings.ReplaceAll(trustsShop, "/shop", "/shop/src")},
		"Ctrl+G was pressed there":    {sessionDir: "/shop", trusted: true},
		"Ctrl+G was pressed outside":  {sessionDir: "/.claude"},
	} {
		h, place, home := layOut(t, files{stateFile: c.state, sharedFile: `{"env": {"ANTHROPIC_BASE_URL": "x"}}`})
		if c.sessionDir != "" {
			place.SessionDir = home + c.sessionDir
		}
		hasGateway := h.readLayers(place).withGateway("{}").Get("env.ANTHROPIC_BASE_URL").Exists()
		isTold := len(h.PolicyAt(place).UnusedSettings) > 0
		if hasGateway != c.trusted || isTold == c.trusted {
			t.Errorf("%s: has the gateway: %v, is told that it has not: %v", name, hasGateway, isTold)
		}
	}
}

func TestWhichModelsStandInForTheDefaults(t *testing.T) {
	const bedrock = `"CLAUDE_CODE_USE_BEDROCK": "1"`
	for settings, want := range map[string]string{
		`{}`:                         "opus sonnet haiku",
		`{"model": "sonnet"}`:        "opus sonnet haiku",
		`{"model": "claude-x-1"}`:    "claude-x-1 sonnet haiku",
		`{"env": {` + bedrock + `}}`: "opus sonnet haiku",
		`{"model": "a", "env": {` + bedrock + `, "ANTHROPIC_MODEL": "b"}}`:                   "b b b",
		`{"model": "a", "env": {"CLAUDE_CODE_USE_VERTEX": "true"}}`:                          "a a a",
		`{"model": "a", "env": {"ANTHROPIC_BASE_URL": "https://gateway.example"}}`:           "a a a",
		`{"model": "a", "env": {` + bedrock + `, "ANTHROPIC_DEFAULT_HAIKU_MODEL": "small"}}`: "a a haiku",
		`{"env": {` + bedrock + `, "ANTHROPIC_DEFAULT_SONNET_MODEL": "mine"}}`:               "sonnet sonnet sonnet",
	} {
		h, place, _ := layOut(t, files{userFile: settings})
		pin := h.PolicyAt(place).Pin
		if got := pin.InPlaceOf("opus") + " " + pin.InPlaceOf("sonnet") + " " + pin.InPlaceOf("haiku"); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}

func TestARunUnderManagedSettings(t *testing.T) {
	h, place, _ := layOut(t, files{
		"managed/managed-mcp.json": `{"mcpServers": {"tickets": {}}}`,
		managedFile:                `{"allowManagedPermissionRulesOnly": true}`,
	})
	run := h.prepare(host.Run{Place: place, HookCommand: []string{"mull"}})
	if flags := run.flags(); slices.Contains(flags, "--strict-mcp-config") || slices.Contains(run.tools(), "Grep") {
		t.Errorf("it has a flag that is fatal, or a tool that no rule would limit: %q", flags)
	}
	if settings, _ := run.settings(); settings.Get("deniedMcpServers.0.serverName").Str != "tickets" {
		t.Errorf("the organisation's server would start: %s", settings)
	}
}

func TestWhatTheUserAllowsIsHeldBackInAPane(t *testing.T) {
	h, place, home := layOut(t, files{userFile: `{"permissions": {
		"allow": ["Bash(make:*)", "Edit(//data/**)", "WebFetch"], "additionalDirectories": ["~/notes"]}}`})
	settings, _ := h.prepare(host.Run{Place: place, Terminal: &host.Terminal{}, HookCommand: []string{"mull"}}).settings()
	want := `["Edit","Write","Bash(make:*)","Read(//data/**)","Read(/` + home + `/notes/**)"]`
	if got := settings.Get("permissions.ask|@ugly").Raw; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	answered := strings.TrimSuffix(want, "]") + `,"Grep","Glob"]`
	if got := settings.Get("hooks.PermissionRequest.#.hooks.0.if|@ugly").Raw; got != answered {
		t.Errorf("it answers for %s, want %s", got, answered)
	}
}

func TestWhatTurnsAgentsMdOff(t *testing.T) {
	const readsBoth = `{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}`
	for name, c := range map[string]struct {
		others files
		isOff  bool
	}{
		"no other file":       {},
		"the user's own":      {others: files{".claude/CLAUDE.md": "Be brief."}},
		"one beside it":       {others: files{"shop/CLAUDE.md": "See AGENTS.md"}, isOff: true},
		"a local one":         {others: files{"shop/CLAUDE.local.md": ""}, isOff: true},
		"one above":           {others: files{"CLAUDE.md": "Be brief."}, isOff: true},
		"one that imports":    {others: files{"shop/.claude/CLAUDE.md": "Be brief.\r\n@../AGENTS.md"}},
		"a copy":              {others: files{"shop/CLAUDE.md": "Use cents.\n"}},
		"both kinds are read": {others: files{"shop/CLAUDE.md": "Be brief.", userFile: readsBoth}},
	} {
		texts := files{"shop/AGENTS.md": "Use cents.\n"}
		maps.Copy(texts, c.others)
		h, place, _ := layOut(t, texts)
		if checks := h.readLayers(place).checkAgentsFile(); (len(checks) > 0) != c.isOff {
			t.Errorf("%s: %v", name, checks)
		}
	}
}

func TestWhichInstructionsAQuestionGets(t *testing.T) {
	for name, c := range map[string]struct {
		others   files
		material string
		isSent   bool
	}{
		"trusted":             {others: files{stateFile: trustsShop}, isSent: true},
		"imported":            {others: files{stateFile: trustsShop, "shop/CLAUDE.md": "@AGENTS.md"}, isSent: true},
		"not trusted":         {},
		"denied":              {others: files{stateFile: trustsShop, sharedFile: denying("Read(*.md)")}},
		"in the question too": {others: files{stateFile: trustsShop}, material: "The file:\nUse cents.\n"},
	} {
		texts := files{"shop/AGENTS.md": "Use cents.\n"}
		maps.Copy(texts, c.others)
		h, place, _ := layOut(t, texts)
		if got := h.readLayers(place).projectInstructions(c.material); strings.Contains(got, "Use cents.") != c.isSent {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestTheOldestVersion(t *testing.T) {
	for version, supported := range map[string]bool{"2.1.185": true, "2.10.0": true, "dev": true, "2.1.99": false, "1.9.300": false} {
		if err := (Host{}).CheckVersion(version); (err == nil) != supported {
			t.Errorf("%s: %v", version, err)
		}
	}
	for _, path := range []string{"Makefile", "docs/install.md"} {
		if data, _ := os.ReadFile("../../../" + path); !strings.Contains(string(data), oldestVersion) {
			t.Errorf("%s does not name %s", path, oldestVersion)
		}
	}
}
