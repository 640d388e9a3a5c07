package lessons

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mull/internal/text"
)

// The kinds of source.
const (
	Commit     = "commit"
	Session    = "session"
	Checkpoint = "checkpoint"
	File       = "file"
	Seed       = "seed"
	// Note is any other reference, such as a URL, which cannot be checked.
	Note = "note"
)

// Source is a citation. Line is a session's transcript line, or a file's.
type Source struct {
	Kind string `json:"kind"`
	Ref  string `json:"ref"`
	Line int    `json:"line,omitempty"`
}

// ParseSource reads "commit abc1234", "session: ID:14" and the like.
func ParseSource(written string) Source {
	written = strings.Join(strings.Fields(written), " ")
	if strings.HasPrefix(written, "(") && strings.HasSuffix(written, ")") {
		written = written[1 : len(written)-1]
	}
	endOfKind := max(0, strings.IndexAny(written, " :"))
	kind := strings.TrimSuffix(strings.ToLower(written[:endOfKind]), "s")
	// A note is free text, so it keeps the marks that are trimmed from an id or a path.
	if note := strings.TrimSpace(strings.TrimPrefix(written[endOfKind:], ":")); kind == Note && note != "" {
		return Source{Kind: Note, Ref: note}
	}
	ref := strings.Trim(written[endOfKind:], " :`")
	if ref == "" {
		return Source{Kind: Note, Ref: written}
	}
	switch kind {
	case Commit:
		id, _, _ := strings.Cut(strings.ToLower(ref), " ")
		return Source{Kind: Commit, Ref: id}
	case Session, File:
		name, line := splitLine(ref)
		return Source{Kind: kind, Ref: name, Line: line}
	case Checkpoint, Seed:
		return Source{Kind: kind, Ref: ref}
	default:
		return Source{Kind: Note, Ref: written}
	}
}

// splitLine takes the line off "name:14" or "name:14-20". It returns 0 if there is none.
func splitLine(ref string) (name string, line int) {
	colon := strings.LastIndexByte(ref, ':')
	if colon <= 0 {
		return ref, 0
	}
	first, _, _ := strings.Cut(ref[colon+1:], "-")
	line, err := strconv.Atoi(first)
	if err != nil || line <= 0 {
		return ref, 0
	}
	return ref[:colon], line
}

func (s Source) String() string {
	if s.Line > 0 {
		return fmt.Sprintf("%s %s:%d", s.Kind, s.Ref, s.Line)
	}
	return s.Kind + " " + s.Ref
}

// Short is enough of the citation to look it up.
func (s Source) Short() string {
	switch s.Kind {
	case Commit, Session:
		return s.Kind + " " + text.ShortID(s.Ref)
	case Seed:
		return s.Kind + " " + s.Ref[strings.LastIndexByte(s.Ref, '-')+1:]
	case Note:
		return text.Clip(s.Ref, 80)
	}
	return text.Clip(s.String(), 120)
}

// Same reports whether two sources cite the same thing. A commit's id may be abbreviated.
func (s Source) Same(other Source) bool {
	if s.Kind == Commit && other.Kind == Commit {
		return strings.HasPrefix(s.Ref, other.Ref) || strings.HasPrefix(other.Ref, s.Ref)
	}
	return s == other
}

// Absorb adds another lesson's evidence.
func (l *Lesson) Absorb(other Lesson) {
	const mostSources = 24
	sources := slices.Clone(l.Sources)
	for _, source := range other.Sources {
		if !slices.ContainsFunc(sources, source.Same) {
			sources = append(sources, source)
		}
	}
	// Drop from the middle: the first sources say where the lesson came from, and the last that it still holds.
	if extra := len(sources) - max(mostSources, len(l.Sources)); extra > 0 {
		sources = slices.Delete(sources, mostSources/2, mostSources/2+extra)
	}
	l.Sources = sources
	l.Paths = union(l.Paths, other.Paths)
	l.Tags = union(l.Tags, other.Tags)
	if other.Evidenced() > l.Evidenced() || l.LastSeen == "" {
		l.LastSeen = max(l.Evidenced(), other.Evidenced())
	}
}

func union(first, second []string) []string {
	all := slices.Clone(first)
	for _, item := range second {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
