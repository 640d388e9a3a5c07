package main

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
	"mull/internal/system/clock"
)

var freeze = flag.String("freeze", "", "write testdata/frozen/`NAME` with this version; it needs to make "+frozenProject)

// Stores name a project by its path, so the frozen one has the same on every machine, where it is gone.
const frozenProject = "/srv/mull-frozen"

var frozenParts = map[string]string{"store": storeDir, "state": stateDir, "config": ".config/mull", "dot-mull": "shop/.mull"}

// passing are the fields that change with the day, or with how good mull's rules are.
var passing = []string{"freshness_tier", "is_outdated", "score", "snippet"}

func TestFrozenHomesOpenWhole(t *testing.T) {
	t.Parallel()
	if *freeze != "" {
		freezeHome(t, "../../testdata/frozen/"+*freeze)
	}
	folders, _ := filepath.Glob("../../testdata/frozen/*")
	Equal(t, "there is a frozen home", len(folders) > 0, true)
	for _, folder := range folders {
		checkOpensWhole(thaw(t, folder), folder)
	}
}

func TestAnOlderReleasesWrongLessonsGoUnlessTheyWereTouched(t *testing.T) {
	t.Parallel()
	const forbids, guess = "do not make this change again", "It was fixed by editing"
	for _, touched := range []bool{false, true} {
		h := thaw(t, "../../testdata/frozen/1")
		// With these fixes, the edit that the release took for a cure is none.
		index, err := sql.Open("sqlite", h.Path(indexFile))
		h.Must(err)
		_, err = index.ExecContext(t.Context(),
			"UPDATE signals SET detail = json_set(detail, '$.files', json_array(key || '.ts')) WHERE kind = 'fix'")
		h.Must(errors.Join(err, index.Close()))
		pages := func() (paths []string) {
			for _, path := range answer(h, "lesson list --project "+frozenProject).Get(`#(origin=="history")#.path`).Array() {
				paths = append(paths, strings.Replace(path.Str, "~", h.Dir, 1))
			}
			return paths
		}
		for _, path := range pages() {
			if touched {
				h.Write(path, h.Read(path)+"\nMy own note.\n")
			}
		}
		h.Run("history", "index", "--project", frozenProject)
		var all string
		for _, path := range pages() {
			all += h.Read(path)
		}
		Contains(t, all, "Tried and reverted")
		Equal(t, "a revert with no reason forbids", strings.Contains(all, forbids), touched)
		Equal(t, "the guess is there", strings.Contains(all, guess), touched)
	}
}

func TestAMigrationThatIsKilledLosesNothing(t *testing.T) {
	t.Parallel()
	const folder = "../../testdata/frozen/1"
	h := thaw(t, folder)
	// Each run is killed as soon as it is seen to have got this far, wherever it is by then.
	for _, reached := range []string{"activity", "decisions", "kept", "activity/costs"} {
		cmd := h.Command(hookProgram())
		cmd.Stdin = strings.NewReader(`{"hook_event_name": "UserPromptSubmit"}`)
		h.Must(cmd.Start())
		isThere := func() bool { return safefile.Exists(h.Path(stateDir + "/" + reached)) }
		for elapsed := clock.Stopwatch(); !isThere() && elapsed() < Patience; {
			runtime.Gosched() // A sleep would outlast the whole migration.
		}
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		Equal(t, reached+" was made", isThere(), true)
	}
	checkOpensWhole(h, folder)
}

func checkOpensWhole(h *Home, folder string) {
	data, err := os.ReadFile(folder + "/answers.json")
	h.Must(err)
	for command, then := range gjson.ParseBytes(data).ForEach {
		for _, difference := range differences(folder+": mull "+command.Str+": ", then, answer(h, command.Str)) {
			h.T.Error(difference)
		}
	}
	h.Session("forgotten", 0, "> Something private")
	h.Session("later", 0, "> A later request")
	h.Run("lesson", "add", "A later rule", "--share")
	h.Run("seed", "write", "A later seed")
	Equal(h.T, "sessions read after the upgrade", h.Run("history", "sessions").Get("#.id|@ugly").Raw, `["`+scripted.IDFor("later")+`"]`)

	entries, err := os.ReadDir(h.Path(stateDir))
	h.Must(err)
	for _, entry := range entries {
		Contains(h.T, " activity cache decisions history inbox kept lessons runs setup ", " "+entry.Name()+" ")
	}
}

func thaw(t *testing.T, folder string) *Home {
	h := NewHome(t, binary)
	for part, place := range frozenParts {
		h.Must(os.CopyFS(h.Path(place), os.DirFS(filepath.Join(folder, part))))
	}
	return h
}

func answer(h *Home, command string) gjson.Result {
	var complaints strings.Builder
	cmd := h.Command(binary, append(strings.Fields(command), "--json")...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	Equal(h.T, "complaints of "+command, fmt.Sprint(err, complaints.String()), "<nil>")
	return gjson.Parse(strings.ReplaceAll(string(out), h.Dir, "~"))
}

// differences allows fields to be added, and a list to have more items or another order.
func differences(where string, then, now gjson.Result) (found []string) {
	switch {
	case then.IsObject():
		for name, field := range then.Map() {
			if !slices.Contains(passing, name) {
				found = append(found, differences(where+"."+name, field, now.Map()[name])...)
			}
		}
	case then.IsArray():
		for i, item := range then.Array() {
			if !slices.ContainsFunc(now.Array(), func(other gjson.Result) bool { return differences("", item, other) == nil }) {
				found = append(found, differences(fmt.Sprint(where, "[", i, "]"), item, now.Get(fmt.Sprint(i)))...)
			}
		}
	case then.Value() != now.Value():
		found = []string{fmt.Sprintf("%s was %s, and is %s", where, then.Raw, now.Raw)}
	}
	return found
}

func freezeHome(t *testing.T, folder string) {
	p := past{NewHome(t, binary)}
	p.Project = frozenProject
	p.Must(os.Mkdir(frozenProject, 0o700))
	takeTour(p)
	p.Must(os.Remove(frozenProject + "/.mull/context.md")) // which git ignores
	p.Must(os.CopyFS(p.Path("shop/.mull"), os.DirFS(frozenProject+"/.mull")))
	p.Must(os.RemoveAll(frozenProject))
	p.Must(os.RemoveAll(p.Path(".claude/projects"))) // so that the index is the only copy
	for _, machineBound := range []string{"runs", "setup", "kept/backups", "cache"} {
		p.Must(os.RemoveAll(p.Path(stateDir + "/" + machineBound)))
	}
	for part, place := range frozenParts {
		p.Must(os.CopyFS(filepath.Join(folder, part), os.DirFS(p.Path(place))))
	}
	h, answers := thaw(t, folder), jsondoc.Empty
	commands := []string{"seed list all", "lesson list", "history sessions", "history signals", "search money cents Drop", "task trace", "tune history", "tune config"}
	for _, seed := range answer(h, "seed list-all").Get(`#(expansions)#.id`).Array() {
		commands = append(commands, "seed read-result "+seed.Str)
	}
	for _, lesson := range answer(h, "lesson list --project "+frozenProject).Get("#.id").Array() {
		commands = append(commands, "lesson show "+lesson.Str)
	}
	for i := range commands {
		commands[i] += " --project " + frozenProject
	}
	for _, lesson := range answer(h, "lesson list").Get("#.id").Array() {
		commands = append(commands, "lesson show "+lesson.Str)
	}
	for _, command := range append(commands, "config get ttl_hours", "config get keys.archive") {
		answers = answers.SetField(command, jsondoc.Doc(answer(h, command).Raw))
	}
	p.Must(os.WriteFile(folder+"/answers.json", append(jsondoc.Indent(answers), '\n'), 0o600))
}
