package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

// A pasted log may cite thousands of places, so only the first are tried, and only a few of those are kept.
const (
	maxPlacesTried   = 200
	maxAnchorsInText = 8
)

var placeInText = text.Pattern(`[\pL\pN_./@+-]+:\d+(?:-\d+)?`)

// WriteAnchoredSeed is WriteSeedByHand with the listed anchors, which must exist,
// and with each path:10-20 in the seed's text that names a file of the project.
func (a *App) WriteAnchoredSeed(scope seeds.Scope, content seeds.Content, listed []string) (seeds.Seed, error) {
	for _, written := range listed {
		anchor, found := a.findAnchor(written)
		if !found {
			err := fmt.Errorf("the anchor %s names no file of the project", text.Line(written))
			return seeds.Seed{}, hint.Add(err, "write PATH or PATH:10-20, with commas between")
		}
		content.Anchors = append(content.Anchors, anchor)
	}
	for _, written := range placeInText().FindAllString(content.Title+"\n"+content.Rationale, maxPlacesTried) {
		anchor, found := a.findAnchor(written)
		hasLines := anchor.LineStart > 0 && (anchor.LineEnd == 0 || anchor.LineEnd >= anchor.LineStart)
		hasRoom := len(content.Anchors) < len(listed)+maxAnchorsInText
		if found && hasLines && hasRoom && !slices.Contains(content.Anchors, anchor) {
			content.Anchors = append(content.Anchors, anchor)
		}
	}
	return a.WriteSeedByHand(scope, content)
}

// findAnchor looks from the project's root, and then from the folder in which the user is.
func (a *App) findAnchor(written string) (anchor seeds.Anchor, found bool) {
	anchor = seeds.ParseAnchor(written)
	for _, dir := range []string{a.Project.Root, a.Project.Dir} {
		path := project.Resolve(dir, anchor.Path)
		info, err := os.Stat(path)
		if err != nil || info.IsDir() || !project.Within(a.Project.Root, path) {
			continue
		}
		anchor.Path, err = filepath.Rel(a.Project.Root, path)
		return anchor, err == nil
	}
	return anchor, false
}
