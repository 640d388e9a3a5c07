package claude

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/text/hint"
)

const (
	maxSettingsSize = 16 * safefile.MB
	maxStateSize    = 256 * safefile.MB
)

// layer is one file of settings.
type layer struct {
	path string
	jsondoc.Doc
	// base is the folder at which a rule's path starts if it has one slash in front.
	base string
	// trusted is false for a project's file in a folder that the user has not trusted.
	trusted bool
}

// layers are all the settings that bear on one place. In each list, a later file beats an earlier one.
type layers struct {
	user, project, managed []layer

	home, root string
	// folders are those in which the user may have started claude: the root, and those on the way to where they are.
	folders     []string
	rootTrusted bool
	// unreadable is the first file that may have deny rules and cannot be read.
	unreadable error
	// damaged has each file that cannot be read, but for the user's own, which setup reports.
	damaged []error
}

// systemManagedDir is where an organisation puts its settings.
func systemManagedDir() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

func (h Host) readLayers(place host.Place) *layers {
	home, _ := os.UserHomeDir()
	l := &layers{home: home, root: place.Project.Root, folders: launchFolders(place)}
	l.user = l.read(h.userSettingsPath(), h.Dir, true)
	l.damaged = nil
	for _, path := range h.managedFiles() {
		l.managed = append(l.managed, l.read(path, filepath.Dir(path), true)...)
	}
	if l.root == "" {
		return l
	}

	trust := h.readTrust(place, home)
	l.rootTrusted = trust.covers(l.root)
	// Local settings are not committed, so a linked worktree goes by those of the main one.
	if main := place.Project.Identity; main != l.root {
		l.project = l.read(filepath.Join(main, ".claude", "settings.local.json"), l.root, l.rootTrusted && trust.covers(main))
	}
	for _, folder := range l.folders {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			path := filepath.Join(folder, ".claude", name)
			// In the home folder, the first of them is the user's own.
			if project.RealPath(path) != project.RealPath(h.userSettingsPath()) {
				l.project = append(l.project, l.read(path, folder, trust.covers(folder))...)
			}
		}
	}
	return l
}

// managedFiles ends with the copy that claude keeps of the settings from its organisation's server.
func (h Host) managedFiles() []string {
	var paths []string
	if h.managedDir != "" {
		parts, _ := filepath.Glob(filepath.Join(h.managedDir, "managed-settings.d", "[^.]*.json"))
		paths = append([]string{filepath.Join(h.managedDir, "managed-settings.json")}, parts...)
	}
	return append(paths, filepath.Join(h.Dir, "remote-settings.json"))
}

// launchFolders returns the root first, and the folders below it from the top down.
func launchFolders(place host.Place) []string {
	root := place.Project.Root
	folders := []string{root}
	for _, dir := range []string{place.Project.Dir, place.SessionDir} {
		if dir == "" {
			continue
		}
		for dir = project.RealPath(dir); dir != root && project.Within(root, dir); dir = filepath.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// read returns the file's layer, or none if it is missing or damaged.
func (l *layers) read(path, base string, trusted bool) []layer {
	data, err := safefile.Read(path, maxSettingsSize)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	mayDeny := err != nil || bytes.Contains(bytes.ReplaceAll(data, []byte{0}, nil), []byte("deny"))
	var doc jsondoc.Doc
	if err == nil {
		doc, err = jsondoc.Parse(data)
	}
	if err == nil {
		return []layer{{path: path, Doc: doc, base: base, trusted: trusted}}
	}
	if errors.Is(err, jsondoc.ErrBlank) {
		return nil
	}
	l.damaged = append(l.damaged, fmt.Errorf("cannot read %s: %w", path, safefile.Cause(err)))
	if mayDeny && l.unreadable == nil {
		err = fmt.Errorf("no model is asked, because the deny rules in %s cannot be read: %w", path, safefile.Cause(err))
		l.unreadable = hint.Add(err, "fix that file; JSON allows no comments or trailing commas")
	}
	return nil
}

func (l *layers) all() []layer { return slices.Concat(l.user, l.project, l.managed) }

// value returns a setting as it is in force, with the file that sets it.
func (l *layers) value(name string) (value gjson.Result, path string) { return valueIn(l.all(), name) }

// managedValue is for a setting that only an organisation can make.
func (l *layers) managedValue(name string) (value gjson.Result, path string) {
	return valueIn(l.managed, name)
}

func valueIn(files []layer, name string) (value gjson.Result, path string) {
	for _, each := range slices.Backward(files) {
		if value := each.Get(name); each.trusted && value.Exists() {
			return value, each.path
		}
	}
	return gjson.Result{}, ""
}

// variable returns a variable as claude will see it, with the file that sets it, if one does.
func (l *layers) variable(name string) (value, path string) {
	if set, path := l.value("env." + name); set.Exists() {
		return set.String(), path
	}
	return os.Getenv(name), ""
}
