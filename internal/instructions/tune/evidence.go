package tune

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// exhibit is a piece of evidence, redacted.
type exhibit struct {
	// place says where it comes from, and has no words of its own.
	place Quote
	// words are what may be quoted from it, and shown is what the model sees.
	words, shown string
	// isLasting is set if the words say a rule that the user has stated as lasting.
	isLasting bool
}

// evidence is all that was gathered for one target.
type evidence struct {
	// exhibits are split into batches, and context is shown with each.
	exhibits, context    []exhibit
	repeats, corrections int
	problems             []error
}

// quotable returns the exhibits that can support an edit. Context is no evidence of how an agent behaved.
func (e evidence) quotable(goal string) []exhibit {
	if goal == behaviour {
		return e.exhibits
	}
	return slices.Concat(e.exhibits, e.context)
}

func (e evidence) sessions() int {
	var places []Quote
	for _, x := range e.exhibits {
		places = append(places, x.place)
	}
	return sessionsIn(places)
}

func (tuner Tuner) gather(ctx context.Context, r Request) (e evidence, err error) {
	t := r.Target
	now := tuner.Clock.Now()
	sources := t.Transcripts
	if command := t.TranscriptSource; command.Type == "command" {
		command.MaxBytes = cmp.Or(command.MaxBytes, max(t.MaxSessionBytes, 4*t.MaxHistoryBytes))
		sources = append([]Source{command}, sources...)
	} else {
		e, err = tuner.fromHistory(ctx, r, now)
	}
	read := func(source Source) []exhibit {
		reader := sourceReader{Source: source, target: t.Path, home: tuner.Dirs.Home, days: t.LookbackDays, now: now}
		reader.denied = tuner.Denied
		notes, problem := reader.read(ctx)
		if problem != nil {
			e.problems = append(e.problems, problem)
		}
		return exhibitsOf(notes)
	}
	for _, source := range sources {
		e.exhibits = append(e.exhibits, read(source)...)
	}
	for _, source := range t.Context {
		e.context = append(e.context, read(source)...)
	}
	return e, cmp.Or(err, ctx.Err())
}

// exhibitsOf cuts notes into pieces that fit any batch.
func exhibitsOf(notes []note) (pieces []exhibit) {
	for _, n := range notes {
		rest := n.text
		for strings.TrimSpace(rest) != "" {
			piece := firstPiece(rest)
			rest = rest[len(piece):]
			shown := "[" + n.label + "]\n" + strings.TrimSpace(piece) + "\n"
			pieces = append(pieces, exhibit{place: Quote{Source: n.label}, words: piece, shown: shown})
		}
	}
	return pieces
}

// firstPiece cuts a long text after a line, or else after a word, or else after a character.
func firstPiece(s string) string {
	const size = 8000
	if len(s) <= size {
		return s
	}
	start := s[:size]
	for _, separator := range []string{"\n", " "} {
		if at := strings.LastIndex(start, separator); at >= 0 {
			return start[:at+1]
		}
	}
	return strings.ToValidUTF8(start, "")
}

func join(exhibits []exhibit) string {
	var out strings.Builder
	for _, x := range exhibits {
		out.WriteString(x.shown + "\n")
	}
	return out.String()
}

// batches splits the exhibits into texts of about a size. There is always one.
func batches(exhibits []exhibit, size int) (texts []string) {
	var batch []exhibit
	used := 0
	for _, x := range exhibits {
		if len(batch) > 0 && used+len(x.shown) > size {
			texts = append(texts, join(batch))
			batch = nil
			used = 0
		}
		batch = append(batch, x)
		used += len(x.shown)
	}
	return append(texts, join(batch))
}
