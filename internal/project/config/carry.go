package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
)

func (c Config) hasOwnSettings(identity string) bool {
	return c.projects.Get(gjson.Escape(identity)).Exists()
}

// CarrySettings gives a project's own settings to another, unless that has some.
func (c Config) CarrySettings(from, to string) error {
	if !c.hasOwnSettings(from) || c.hasOwnSettings(to) {
		return nil
	}
	return c.ChangeOwn(projectsField, func(projects gjson.Result) any {
		own := jsondoc.Doc(projects.Get(gjson.Escape(from)).Raw)
		return jsondoc.Doc(projects.Raw).Set(gjson.Escape(to), own).Delete(gjson.Escape(from))
	})
}

// CarryPaths follows a folder that has moved: in the targets of tune, and in include and exclude.
// The old path stays in those two if keepOld is set, since the user may have meant whatever lies there.
func (c Config) CarryPaths(home, from, to string, keepOld bool) error {
	expand := func(path string) string {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			return project.RealPath(home) + "/" + rest
		}
		return path
	}
	rebase := func(path string) (string, bool) { return project.Rebase(expand(path), from, to) }
	for _, name := range []string{Include, Exclude} {
		var folders []string
		for _, folder := range c.List(name) {
			moved, inside := rebase(folder)
			if !inside {
				moved, inside = renamedParent(expand(folder), from, to)
			}
			if !inside || keepOld {
				folders = append(folders, folder)
			}
			if inside && !slices.Contains(c.List(name), moved) {
				folders = append(folders, moved)
			}
		}
		if !slices.Equal(folders, c.List(name)) {
			if err := c.ChangeOwn(name, func(gjson.Result) any { return folders }); err != nil {
				return err
			}
		}
	}
	return c.carryTuneTargets(rebase)
}

// renamedParent returns the new name of a folder above a project, if it was that folder which moved.
func renamedParent(parent, from, to string) (string, bool) {
	below, isAbove := strings.CutPrefix(from, filepath.Clean(parent)+"/")
	if !isAbove || safefile.Exists(parent) {
		return "", false
	}
	return strings.CutSuffix(to, "/"+below)
}

func (c Config) carryTuneTargets(rebase func(string) (string, bool)) error {
	carried := func(targets gjson.Result) (list []jsondoc.Doc, changed bool) {
		for _, target := range targets.Array() {
			doc := jsondoc.Doc(target.Raw)
			for _, field := range []string{"path", "project", "backupDir"} {
				if moved, inside := rebase(target.Get(field).Str); inside {
					doc = doc.Set(field, moved)
					changed = true
				}
			}
			list = append(list, doc)
		}
		return list, changed
	}
	own, _ := read(c.OwnPath()) // A damaged file is reported by every command, and left as it is.
	if _, changed := carried(own.Get(TuneTargets)); !changed {
		return nil
	}
	return c.ChangeOwn(TuneTargets, func(targets gjson.Result) any {
		list, _ := carried(targets)
		return list
	})
}
