package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
)

// plannedCommand is a shell command that an agent ran while it planned in the project at Root.
type plannedCommand struct{ Root, Command string }

// benchGuard puts real planning commands to the hook of a run in a pane. None of them is run.
func benchGuard(b bench) error {
	var commands []plannedCommand
	if len(b.projects) > 0 {
		var err error
		commands, err = readPlannedCommands(filepath.Join(filepath.Dir(b.projects[0]), "planning-commands.jsonl"))
		if err != nil {
			return err
		}
	}
	if len(commands) == 0 {
		fmt.Println("The guard is not scored: give a CORPUS that has planning-commands.jsonl.")
		return nil
	}
	fmt.Print("Commands that agents ran while planning\n\n")
	table := newTable()
	fmt.Fprintln(table, "project\tcommands\tallowed\tasked\trefused\tunasked")
	printRow := func(name string, verdicts map[string]int) {
		all := verdicts["allow"] + verdicts["ask"] + verdicts["deny"]
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%.0f%%\n",
			name, all, verdicts["allow"], verdicts["ask"], verdicts["deny"], 100*share(verdicts["allow"], all))
	}
	pooled := map[string]int{}
	for _, folder := range b.projects {
		verdicts, err := b.judgeCommands(folder, commands)
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(folder), err)
		}
		for verdict, count := range verdicts {
			pooled[verdict] += count
		}
		if len(verdicts) > 0 {
			printRow(filepath.Base(folder), verdicts)
		}
	}
	printRow("pooled", pooled)
	return table.Flush()
}

// readPlannedCommands returns none if there is no such file.
func readPlannedCommands(path string) ([]plannedCommand, error) {
	if !safefile.Exists(path) {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var commands []plannedCommand
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var command plannedCommand
		if err := decoder.Decode(&command); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		commands = append(commands, command)
	}
	return commands, nil
}

// judgeCommands counts the hook's verdicts on the commands of one project.
func (b bench) judgeCommands(folder string, commands []plannedCommand) (map[string]int, error) {
	name := filepath.Base(folder)
	root := filepath.Join(project.RealPath(b.home), name)
	run := root + "-run"
	verdicts := map[string]int{}
	for _, planned := range commands {
		if filepath.Base(planned.Root) != name {
			continue
		}
		if len(verdicts) == 0 {
			if err := stageRun(folder, root, run); err != nil {
				return nil, err
			}
		}
		// The user's home moves with the project, so that what was outside it still is.
		line := strings.ReplaceAll(planned.Command, filepath.Dir(planned.Root)+"/", filepath.Dir(root)+"/")
		payload := jsondoc.Empty.Set("hook_event_name", "PreToolUse").Set("cwd", root).
			Set("tool_name", "Bash").Set("tool_input.command", line)
		hook := exec.CommandContext(context.Background(), b.mull, "run-hook", run)
		hook.Env = environment(b.home)
		hook.Stdin = strings.NewReader(string(payload))
		reply, err := hook.Output()
		if err != nil {
			return nil, err
		}
		verdicts[gjson.GetBytes(reply, "hookSpecificOutput.permissionDecision").Str]++
	}
	return verdicts, nil
}

// stageRun makes a run's folder, and a project with an empty file for each name in files.txt.
// It adds a .env, as most checkouts have one that git does not list.
func stageRun(folder, root, run string) error {
	names, err := os.ReadFile(filepath.Join(folder, "files.txt"))
	if err != nil {
		return err
	}
	for name := range strings.Lines(".env\n" + string(names)) {
		name = strings.TrimSpace(name)
		if !filepath.IsLocal(name) {
			continue
		}
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return err
		}
	}
	manifest := jsondoc.Empty.Set("root", root).Set("interactive", true)
	return safefile.Write(filepath.Join(run, "run.json"), []byte(manifest))
}
