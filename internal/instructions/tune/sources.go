package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// overread is how far past its cap a source is read, so that a secret across the cut is still seen whole.
const overread = 16 << 10

// reading is a source with what it needs to be read.
type reading struct {
	Source
	// target is no evidence for itself. Relative paths and commands start in its folder.
	target, home string
	days         float64
	now          time.Time
}

// note is a redacted text from a source: a file, or a session in a command's or a URL's output.
type note struct{ label, text string }

func (r reading) expand(s string) string {
	return strings.ReplaceAll(s, "{lookbackDays}", strconv.FormatFloat(r.days, 'f', -1, 64))
}

func (r reading) read(ctx context.Context) (notes []note, err error) {
	const usualBytes, mostBytes = 102_400, 16 * safefile.MB
	r.MaxBytes, r.Label = min(mostBytes, cmp.Or(r.MaxBytes, usualBytes)), redact.Text(text.Line(cmp.Or(r.Label, r.Type)))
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

var dateInName = text.Pattern(`\d{4}-\d\d-\d\d`)

// files goes by name in reverse, which for dated names is the newest first.
func (r reading) files() (notes []note, err error) {
	var paths []string
	dir, literal := filepath.Dir(r.target), strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace
	for _, pattern := range r.Paths {
		pattern = r.expand(pattern)
		matches, _ := doublestar.FilepathGlob(absolute(pattern, literal(r.home), literal(dir)), doublestar.WithFilesOnly())
		if path := absolute(pattern, r.home, dir); len(matches) == 0 && (safefile.Exists(path) || !strings.ContainsAny(pattern, "*?[{")) {
			matches = []string{path}
		}
		paths = append(paths, matches...)
	}
	slices.SortFunc(paths, func(a, b string) int {
		return cmp.Or(cmp.Compare(filepath.Base(b), filepath.Base(a)), cmp.Compare(b, a))
	})
	oldest, left := r.now.Add(-time.Duration(r.days*24)*time.Hour).Format(time.DateOnly), r.MaxBytes
	for _, path := range slices.Compact(paths) {
		date, resolved := dateInName().FindString(filepath.Base(path)), project.RealPath(path)
		if left <= 0 || date != "" && date < oldest || project.IsSecret(resolved) || resolved == project.RealPath(r.target) {
			continue
		}
		data, readErr := safefile.Read(path, 64*safefile.MB)
		if readErr == nil {
			data, readErr = text.Decode(data)
		}
		if readErr != nil {
			err = errors.Join(err, fmt.Errorf("cannot read %s: %w", path, readErr))
			continue
		}
		name := strings.TrimPrefix(strings.TrimPrefix(path, dir+"/"), r.home+"/")
		notes = append(notes, note{r.Label + " " + redact.Text(text.Line(name)), capped(data, left)})
		left -= len(data)
	}
	return notes, err
}

func capped(data []byte, limit int) string {
	safe := redact.Text(strings.ToValidUTF8(string(data[:min(len(data), limit+overread)]), ""))
	if len(data) > limit+overread {
		limit = min(limit, max(0, len(safe)-overread/2))
	}
	return text.Printable(strings.ToValidUTF8(safe[:min(len(safe), limit)], ""))
}

// sessionHeading starts a session in a command's or a URL's output.
var sessionHeading = text.Pattern(`(?mi)^(?:#{1,4}|-{3,}|={3,}) *session\b`)

func (r reading) stream(ctx context.Context) (notes []note, err error) {
	fetch, seconds := r.download, 15.0
	if r.Type == "command" {
		fetch, seconds = r.run, 30
	}
	patience := time.Duration(min(cmp.Or(r.TimeoutSeconds, seconds), 3600) * float64(time.Second))
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	data, err := fetch(ctx, int64(r.MaxBytes+overread+1))
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, fmt.Errorf("it gave no answer in %s", patience)
	} else if err != nil {
		return nil, err
	}
	whole, from := capped(data, r.MaxBytes), 0
	for _, next := range append(sessionHeading().FindAllStringIndex(whole, -1), []int{len(whole)}) {
		if part := whole[from:next[0]]; strings.TrimSpace(part) != "" {
			notes = append(notes, note{fmt.Sprint(r.Label, " ", len(notes)+1), part})
		}
		from = next[0]
	}
	return notes, nil
}

func (r reading) run(ctx context.Context, limit int64) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", r.expand(r.Command))
	cmd.Dir, cmd.SysProcAttr, cmd.WaitDelay = filepath.Dir(r.target), &syscall.SysProcAttr{Setsid: true}, time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	out, complaint := &limited{room: limit}, &limited{room: 300}
	out.full, cmd.Stdout, cmd.Stderr = func() { _ = cmd.Cancel() }, out, complaint
	if err := cmd.Run(); err != nil && out.room > 0 && !errors.Is(err, exec.ErrWaitDelay) {
		return nil, errors.New(strings.TrimSpace(fmt.Sprintf("the command failed (%v) %s", err, text.Line(string(complaint.data)))))
	}
	return out.data, nil
}

// limited keeps the start of what is written to it.
type limited struct {
	data []byte
	room int64
	full func()
}

func (l *limited) Write(p []byte) (int, error) {
	taken := min(int64(len(p)), l.room)
	if l.data, l.room = append(l.data, p[:taken]...), l.room-taken; l.room == 0 && taken > 0 && l.full != nil {
		l.full()
	}
	return len(p), nil
}

func (r reading) download(ctx context.Context, limit int64) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.expand(r.URL), nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New("the server answered " + response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, limit))
}
