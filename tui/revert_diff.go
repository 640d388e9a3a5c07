package tui

import (
	"slices"
	"strings"

	"mull/internal/system/git"
	"mull/internal/text"
	"mull/internal/text/redact"
	"mull/seeds"
)

const (
	previewDiffBytes = 200_000
	previewDiffLines = 400
)

// revertOf returns the commit that took a change back, if the seed was made from one. It is the first source.
func revertOf(seed seeds.Seed) (commit string, ok bool) {
	sources := seed.Sources()
	if !seed.Suggested || len(sources) == 0 || sources[0].Session != "" {
		return "", false
	}
	return sources[0].Commit, sources[0].Commit != ""
}

// revertDiff shows what a revert changed.
func (s seedSheet) revertDiff(commit string) []string {
	name := text.Line(text.ShortID(commit))
	patch, err := git.Repo{Dir: s.root}.Patch(s.ctx, commit, previewDiffBytes)
	if err != nil {
		return s.warningLines("Commit "+name+" cannot be read in this repository", s.width)
	}
	all := strings.Split(strings.TrimRight(patch, "\n"), "\n")
	shown := redact.Text(strings.Join(firstLines(all, previewDiffLines), "\n"))
	lines := slices.Concat(wrap(s.dim, "What "+name+" changed", s.width), s.patchLines(shown))
	if len(all) > previewDiffLines {
		lines = append(lines, s.dim.Render(s.cut(s.more+" git show "+name+" has the rest", s.width)))
	}
	return lines
}

// patchLines gives each file its name in place of git's headers, and cuts code at the right edge as an editor would.
func (s seedSheet) patchLines(patch string) []string {
	var lines []string
	inHeader := false
	for line := range strings.SplitSeq(text.Block(patch), "\n") {
		line = text.Clip(line, 4*maxProseWidth)
		paths, startsFile := strings.CutPrefix(line, "diff --git ")
		style := s.dim
		switch {
		case startsFile:
			inHeader = true
			lines = appendParagraph(lines, wrap(s.bold, changedPath(paths), s.width))
			continue
		case strings.HasPrefix(line, "@@") && inHeader:
			inHeader = false
			continue
		case strings.HasPrefix(line, "@@"):
			line = s.more
		case inHeader && !strings.HasPrefix(line, "Binary "):
			continue
		case strings.HasPrefix(line, "+"):
			style = s.accent
		case strings.HasPrefix(line, "-"):
			style = s.bad
		}
		lines = append(lines, style.Render(s.cut(line, s.width)))
	}
	return lines
}

// changedPath takes git's "old new", and names a file once unless it was renamed.
func changedPath(paths string) string {
	half := len(paths) / 2
	if paths == paths[:half]+" "+paths[:half] {
		return paths[:half]
	}
	return paths
}
