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
	"strings"
	"syscall"
	"time"

	"mull/internal/text"
)

// stream reads a command's or a URL's output.
func (r sourceReader) stream(ctx context.Context) ([]note, error) {
	fetch := r.download
	if r.Type == "command" {
		fetch = r.run
	}
	ctx, cancel := context.WithTimeout(ctx, r.patience())
	defer cancel()
	// One byte more shows capped that the output was cut.
	data, err := fetch(ctx, int64(r.MaxBytes+overread+1))
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, fmt.Errorf("it gave no answer in %s", r.patience())
	}
	if err != nil {
		return nil, err
	}
	var notes []note
	for _, session := range splitSessions(capped(data, r.MaxBytes)) {
		if strings.TrimSpace(session) != "" {
			notes = append(notes, note{label: fmt.Sprint(r.Label, " ", len(notes)+1), text: session})
		}
	}
	return notes, nil
}

func (s Source) patience() time.Duration {
	const urlSeconds, commandSeconds, mostSeconds = 15.0, 30.0, 3600.0
	usual := urlSeconds
	if s.Type == "command" {
		usual = commandSeconds
	}
	seconds := min(cmp.Or(s.TimeoutSeconds, usual), mostSeconds)
	return time.Duration(seconds * float64(time.Second))
}

// sessionHeading starts a session in a command's or a URL's output.
var sessionHeading = text.Pattern(`(?mi)^(?:#{1,4}|-{3,}|={3,}) *session\b`)

func splitSessions(output string) (sessions []string) {
	from := 0
	for _, at := range sessionHeading().FindAllStringIndex(output, -1) {
		sessions = append(sessions, output[from:at[0]])
		from = at[0]
	}
	return append(sessions, output[from:])
}

// run returns the start of a command's output, and ends the command once it has that.
func (r sourceReader) run(ctx context.Context, limit int64) ([]byte, error) {
	const complaintLength = 300
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", r.expand(r.Command))
	cmd.Dir = filepath.Dir(r.target)
	// In a session of its own, the command can be ended along with its children.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	output := &limitedWriter{room: limit, whenFull: func() { _ = cmd.Cancel() }}
	complaint := &limitedWriter{room: complaintLength}
	cmd.Stdout = output
	cmd.Stderr = complaint

	err := cmd.Run()
	// It is no failure that mull ended the command, or that a child of it still holds the pipe.
	if err == nil || output.room == 0 || errors.Is(err, exec.ErrWaitDelay) {
		return output.data, nil
	}
	failure := fmt.Sprintf("the command failed (%v) %s", err, text.Line(string(complaint.data)))
	return nil, errors.New(strings.TrimSpace(failure))
}

// limitedWriter keeps the start of what is written to it.
type limitedWriter struct {
	data     []byte
	room     int64
	whenFull func()
}

func (w *limitedWriter) Write(p []byte) (int, error) {
	if w.room == 0 {
		return len(p), nil
	}
	taken := min(int64(len(p)), w.room)
	w.data = append(w.data, p[:taken]...)
	w.room -= taken
	if w.room == 0 && w.whenFull != nil {
		w.whenFull()
	}
	return len(p), nil
}

func (r sourceReader) download(ctx context.Context, limit int64) ([]byte, error) {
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
