package pi

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/text/hint"
)

const editorKey = "externalEditor"

// installRecord is what Uninstall needs to know of Install.
type installRecord struct {
	// Before is the settings file as it would be without mull, and nil for no file.
	Before *string `json:"settings_before"`
	// Left is the hash of the file that setup left. While the file still has it, Before is put back whole.
	Left string `json:"settings_left"`
}

// editorSetting plans the one change that mull makes in pi's settings.json.
type editorSetting struct {
	plan     host.Planner
	mull     host.Installation
	record   installRecord
	file     userfile.File
	settings jsondoc.Source
}

func (h Host) readEditorSetting(plan host.Planner, mull host.Installation) (editorSetting, error) {
	s := editorSetting{plan: plan, mull: mull}
	err := plan.LastRecord(&s.record)
	if err != nil {
		return s, err
	}
	s.file, err = userfile.Read(h.settingsPath())
	if err != nil {
		return s, err
	}
	s.settings, err = jsondoc.SourceOf(s.file)
	if err != nil {
		return s, hint.Add(fmt.Errorf("cannot edit %s: %w", s.file.Path, err),
			"nothing was changed; fix that file (JSON allows no comments or trailing commas) and try again")
	}
	return s, nil
}

// install returns the editors that pi would have tried until now, best first.
func (s editorSetting) install(refresh bool) (formerEditors []string) {
	command, unusable := editorCommand(s.mull.Program)
	if unusable != nil {
		// The rest of mull works without Ctrl+G, and so setup goes on.
		s.plan.Note("%v; %s.", unusable, hint.Of(unusable))
	}
	current := s.settings.Get(editorKey).Str
	userChoseAnother := refresh && !s.mull.IsMull(current)
	edited := s.file
	if current != command && !userChoseAnother && unusable == nil {
		edited = s.file.WithText(string(s.settings.Put(command, editorKey)))
		s.plan.Describe(host.EditorPart, s.file.Path, "set %s to %s", editorKey, command)
		s.plan.Rewrite(s.file, edited)
	}

	record := installRecord{Left: project.Hash(edited.Bytes)}
	if original := s.withoutMull(); original.Exists {
		record.Before = &original.Bytes
	}
	s.plan.KeepRecord(record)
	if refresh || s.mull.IsMull(current) {
		return nil
	}
	return []string{current, os.Getenv("VISUAL"), os.Getenv("EDITOR")}
}

// editorCommand names the program in one word, since pi splits the setting at spaces and knows no quotes.
func editorCommand(program string) (string, error) {
	if !strings.Contains(program, " ") {
		return program, nil
	}
	name := filepath.Base(program)
	onPath, err := exec.LookPath(name)
	if err == nil && project.RealPath(onPath) == project.RealPath(program) {
		return name, nil
	}
	err = fmt.Errorf("pi cannot start %s as its editor, because the path has a space", program)
	return "", hint.Add(err, "add that folder to PATH, or install mull in another, and run mull setup pi again")
}

func (s editorSetting) uninstall() {
	restored := s.withoutMull()
	if restored == s.file {
		return
	}
	what := "take out mull's editor, and put back what it replaced"
	if !restored.Exists {
		what = "remove it; setup made it, and it holds nothing else"
	}
	s.plan.Describe(host.EditorPart, s.file.Path, "%s", what)
	s.plan.Rewrite(s.file, restored)
}

// withoutMull returns the file as it would be had setup never run, with what the user or pi has changed since.
func (s editorSetting) withoutMull() userfile.File {
	if !s.mull.IsMull(s.settings.Get(editorKey).Str) {
		return s.file
	}
	original := s.file.Removed()
	if s.record.Before != nil {
		original = s.file.WithBytes(*s.record.Before)
	}
	if project.Hash(s.file.Bytes) == s.record.Left {
		return original
	}
	originalSettings, err := jsondoc.SourceOf(original)
	if err == nil && originalSettings.Get(editorKey).Exists() {
		return s.file.WithText(string(s.settings.Put(originalSettings.Get(editorKey).Value(), editorKey)))
	}
	return s.file.WithText(string(s.settings.Remove(editorKey)))
}
