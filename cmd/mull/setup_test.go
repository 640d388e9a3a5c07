package main

import (
	"crypto/md5"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/files/safefile"
)

// These are the files of a home that format 1 set up, with cc-reflection unhooked. {home} stands for its folder.
const (
	settingsBeforeSetup = `{
  "env": {
    "EDITOR": "cc-reflect"
  },
  "hooks": {
    "Stop": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "bun /h/reflection-stop.ts"
          }
        ]
      }
    ]
  },
  "n": 1
}
`
	settingsAfterSetup = `{
  "env": {"VISUAL": "{home}/old/mull"},
  "hooks": {
    "Stop": [{"hooks":[{"type":"command","command":"{home}/old/mull-hook","timeout":5}]}]
  },
  "n": 1,
  "permissions": {"allow": ["Bash({home}/old/mull seed write:*)", "mcp__mull"]}
}
`
	setupRecordOfFormat1 = `{
  "settings_before": {before},
  "settings_left": "{settings hash}",
  "folder": "{home}/.claude",
  "events": ["Stop"],
  "rules": ["Bash({home}/old/mull seed write:*)", "mcp__mull"],
  "skills": {"{home}/.claude/skills/mull/SKILL.md": "{skill hash}"},
  "displaced": {"{home}/.claude/skills/mull/SKILL.md": "{home}/.claude/skills/mull/SKILL.md.yours-1"},
  "cc_reflection": {
    "hooks": [{"event": "Stop", "entry": "{\"type\":\"command\",\"command\":\"bun /h/reflection-stop.ts\"}"}],
    "editor": "cc-reflect",
    "dice_slot": "{\"target\":20}",
    "links": {"{home}/.claude/skills/reflection": "{home}/checkout"}
  },
  "keep_cc_reflection": false
}`
	stateOfSetup = ".local/state/mull/"
)

// format1Hash is written out here, so that a change to mull's own hash cannot go unnoticed.
func format1Hash(s string) string { return fmt.Sprintf("%x", md5.Sum([]byte(s)))[:12] }

func setUpByFormat1(t *testing.T) *Home {
	t.Helper()
	h := NewHome(t, binary)
	const skill = "An earlier version of the skill.\n"
	fill := strings.NewReplacer(
		"{home}", h.Dir,
		"{before}", strconv.Quote(settingsBeforeSetup),
		"{settings hash}", format1Hash(strings.ReplaceAll(settingsAfterSetup, "{home}", h.Dir)),
		"{skill hash}", format1Hash(skill),
	).Replace
	h.Write(".claude/settings.json", fill(settingsAfterSetup))
	h.Write(".claude/skills/mull/SKILL.md", skill)
	h.Write(".claude/skills/mull/SKILL.md.yours-1", "My own.\n")
	h.Write(".claude/dice/slots.json", `{"other": 1}`)
	h.Write(".claude.json", fill(`{"mcpServers": {"mull": {"command": "{home}/old/mull", "args": ["mcp"]}}}`+"\n"))
	h.Write(stateOfSetup+"setup/"+format1Hash(h.Path(".claude"))+".json", fill(setupRecordOfFormat1))
	h.Write(stateOfSetup+"servers.json", fill(`{"{home}/.claude.json": {"file": true, "section": true}}`))
	return h
}

func TestASetupOfFormat1IsUndoneExactly(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name      string
		refreshed bool
		// value is what the user has set their own setting to since.
		value string
	}{
		{"as it was left", false, "1"},
		{"edited since", false, "2"},
		{"refreshed by an upgrade", true, "1"},
		{"edited and refreshed", true, "2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			h := setUpByFormat1(t)
			edit := strings.NewReplacer(`"n": 1`, `"n": `+c.value).Replace
			h.Write(".claude/settings.json", edit(h.Read(".claude/settings.json")))
			if c.refreshed {
				h.Run("setup", "--refresh", "--yes")
				Lacks(t, h.Read(".claude/settings.json")+h.Read(".claude.json"), "/old/mull")
			}

			notes := h.Run("uninstall", "--yes", "--json").Get("notes").Raw
			Lacks(t, notes, "also set up")
			Equal(t, "the settings", h.Read(".claude/settings.json"), edit(settingsBeforeSetup))
			Equal(t, "the user's skill", h.Read(".claude/skills/mull/SKILL.md"), "My own.\n")
			Equal(t, "the slots", h.Read(".claude/dice/slots.json"), `{"other": 1, "reflection": {"target":20}}`)
			target, _ := os.Readlink(h.Path(".claude/skills/reflection"))
			Equal(t, "cc-reflection's skill", target, h.Path("checkout"))
			Equal(t, "the list of servers is left", safefile.Exists(h.Path(".claude.json")), false)
		})
	}
}

// unpackedRelease makes a folder with the programs under test and install.sh, and returns its path.
func unpackedRelease(h *Home) string {
	h.T.Helper()
	script, err := os.ReadFile("../../install.sh")
	h.Must(err)
	dir := filepath.Dir(h.Write("release/install.sh", string(script)))
	for _, name := range []string{"mull", "mull-hook"} {
		h.Must(os.Symlink(filepath.Join(filepath.Dir(binary), name), filepath.Join(dir, name)))
	}
	return dir
}

func TestUpgradeFindsTheInstallerOfFormat1(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	// Like the script of format 1, this one keeps its successor and its source in the old place.
	h.Write(stateOfSetup+"install/source", "first\n")
	h.Write(stateOfSetup+"install/install.sh", `
kept=$HOME/.local/state/mull/install
mkdir -p "$kept"
echo 'echo successor >"$HOME/ran"' >"$kept/install.sh"
echo "$2" >"$kept/source"`)

	Equal(t, "the source", h.Run("upgrade", "--json", "--dry-run").Get("source").Str, "first")
	// The files that the script writes must count as newer, however coarse the file system's times are.
	for _, name := range []string{"source", "install.sh"} {
		h.Must(os.Chtimes(h.Path(stateOfSetup+"setup/install/"+name), time.Time{}, time.Unix(1, 0)))
	}
	h.Run("upgrade", "--json", "--from", "second")
	Equal(t, "the next source", h.Run("upgrade", "--json").Get("source").Str, "second")
	Equal(t, "the next script", h.Read("ran"), "successor\n")
}

func TestInstallScriptKeepsTheProgramsOnlyWhileAFolderIsSetUp(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	script := filepath.Join(unpackedRelease(h), "install.sh")
	second := h.WithEnv("CLAUDE_CONFIG_DIR=" + h.Path("second"))
	run := func(h *Home, args ...string) string {
		out, _ := h.Command("sh", append([]string{script}, args...)...).CombinedOutput()
		return string(out)
	}
	Contains(t, run(h, "--prefix", h.Path("programs"), "--yes"), "Installed", "Done.")
	h.Run("setup", "cursor", "--yes")
	second.Run("setup", "--yes")
	// Until it is migrated, a home of format 1 remembers the prefix in the old place.
	h.Must(os.Rename(h.Path(stateOfSetup+"setup/install"), h.Path(stateOfSetup+"install")))

	Contains(t, run(second, "uninstall", "--yes"), "the programs stay")
	Contains(t, run(h, "uninstall", "--yes"), "Removed mull and mull-hook from "+h.Path("programs"))
	Equal(t, "mull is left", safefile.Exists(h.Path("programs/mull")), false)
}

func TestDoctorNamesAMigrationThatFails(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	h.Write(stateOfSetup+"backups/settings.json", "{}")
	blocker := h.Write(stateOfSetup+"kept", "a file in a folder's place")
	migration := func() gjson.Result {
		out, _ := h.Command(h.Mull, "doctor", "--json").Output() // Other checks fail too, since nothing is set up.
		Equal(t, "there are checks", gjson.GetBytes(out, "#").Int() > 0, true)
		return gjson.GetBytes(out, `#(name=="migration")`)
	}
	Contains(t, migration().Raw, "broken", "~/.local/state/mull/kept", "nothing is lost")
	h.Must(os.Remove(blocker))
	Equal(t, "the check, once that is mended", migration().Raw, "")
}

func TestABlockLeavesAnInstructionFileInItsEncoding(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		saved     string
		getsBlock bool
	}{
		"from Windows": {"\ufeff# Café\r\n", true},
		"only a mark":  {"\ufeff", true},
		"Latin-1":      {"# Caf\xe9\n", true},
		"UTF-16":       {"\xff\xfe#\x00\n\x00", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := NewHome(t, binary)
			path := h.Write("shop/AGENTS.md", c.saved)
			h.Run("init", "--yes")
			Equal(t, "it starts as it did", strings.HasPrefix(h.Read(path), c.saved), true)
			Equal(t, "it has the block", strings.Contains(h.Read(path), "mull:begin"), c.getsBlock)
			h.Run("init", "--remove", "--yes")
			Equal(t, "after removing", h.Read(path), c.saved)
		})
	}
}
