package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// overread is how far past its cap a source is read, so that a secret across the cut is still seen whole.
const overread = 16 << 10

// sourceReader is a source with what it needs to be read.
type sourceReader struct {
	Source
	// target is the file that is tuned, which is no evidence for itself. Relative paths and commands start beside it.
	target string
	home   string
	days   float64
	now    time.Time
	denied host.Denied
}

// note is a redacted text from a source: a file, or a session in a command's or a URL's output.
type note struct{ label, text string }

func (r sourceReader) expand(s string) string {
	return strings.ReplaceAll(s, "{lookbackDays}", strconv.FormatFloat(r.days, 'f', -1, 64))
}

// read returns what could be read, also along with an error.
func (r sourceReader) read(ctx context.Context) (notes []note, err error) {
	const usualBytes, mostBytes = 102_400, 16 * safefile.MB
	r.MaxBytes = min(mostBytes, cmp.Or(r.MaxBytes, usualBytes))
	r.Label = redact.Text(text.Line(cmp.Or(r.Label, r.Type)))
	if r.Type == "files" {
		notes, err = r.files()
	} else {
		notes, err = r.stream(ctx)
	}
	if err != nil {
		err = fmt.Errorf("the source %q: %s", r.Label, redact.Text(err.Error()))
	}
	return notes, err
}

func (r sourceReader) files() ([]note, error) {
	var notes []note
	var problems []error
	room := r.MaxBytes
	for _, path := range r.matchingFiles() {
		if room <= 0 {
			break
		}
		if r.passesOver(path) {
			continue
		}
		if r.denied.CoversFile(filepath.Dir(r.target), path) {
			problems = append(problems, deniedError(path))
			continue
		}
		data, err := readText(path)
		if err != nil {
			problems = append(problems, fmt.Errorf("cannot read %s: %w", path, err))
			continue
		}
		name := strings.TrimPrefix(path, filepath.Dir(r.target)+"/")
		name = strings.TrimPrefix(name, r.home+"/")
		notes = append(notes, note{label: r.Label + " " + redact.Text(text.Line(name)), text: capped(data, room)})
		room -= len(data)
	}
	return notes, errors.Join(problems...)
}

func deniedError(path string) error {
	return fmt.Errorf("%s is not sent, because one of your deny rules covers it", path)
}

func readText(path string) ([]byte, error) {
	data, err := safefile.Read(path, 64*safefile.MB)
	if err != nil {
		return nil, err
	}
	return text.Decode(data)
}

var globEscapes = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// matchingFiles sorts by name in reverse, which for dated names is the newest first.
func (r sourceReader) matchingFiles() (paths []string) {
	dir := filepath.Dir(r.target)
	for _, written := range r.Paths {
		pattern := r.expand(written)
		glob := absolute(pattern, globEscapes.Replace(r.home), globEscapes.Replace(dir))
		matches, _ := doublestar.FilepathGlob(glob, doublestar.WithFilesOnly())
		// A name may only look like a glob. One that does not, and is missing, is kept so that it is reported.
		literal := absolute(pattern, r.home, dir)
		isName := safefile.Exists(literal) || !strings.ContainsAny(pattern, "*?[{")
		if len(matches) == 0 && isName {
			matches = []string{literal}
		}
		paths = append(paths, matches...)
	}
	slices.SortFunc(paths, func(a, b string) int {
		return cmp.Or(cmp.Compare(filepath.Base(b), filepath.Base(a)), cmp.Compare(b, a))
	})
	return slices.Compact(paths)
}

var dateInName = text.Pattern(`\d{4}-\d\d-\d\d`)

// passesOver reports whether a file is too old by the date in its name, is secret, or is the target.
func (r sourceReader) passesOver(path string) bool {
	oldest := r.now.Add(-time.Duration(r.days*24) * time.Hour).Format(time.DateOnly)
	date := dateInName().FindString(filepath.Base(path))
	if date != "" && date < oldest {
		return true
	}
	resolved := project.RealPath(path)
	return project.IsSecret(resolved) || resolved == project.RealPath(r.target)
}

// capped returns the start of some data as redacted text of at most limit bytes.
func capped(data []byte, limit int) string {
	safe := redact.Text(validStart(string(data), limit+overread))
	if len(data) > limit+overread {
		// Masks are shorter than secrets, so the cut, and half a secret, may have moved within the limit.
		limit = min(limit, max(0, len(safe)-overread/2))
	}
	return text.Printable(validStart(safe, limit))
}

// validStart returns the whole characters among a text's first bytes.
func validStart(s string, length int) string { return strings.ToValidUTF8(s[:min(len(s), length)], "") }
