// Package workload makes up a project's Claude Code transcripts, of any size, for benchmarks.
// As in real ones, most of the bytes are tool output, and a line has about 4 KB.
package workload

import (
	"fmt"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
)

const day = 24 * time.Hour

// Transcripts tells what was written.
type Transcripts struct {
	Paths []string
	Bytes int64
}

// Write fills claudeDir with sessions of the last four weeks in projectDir, until they have the size.
// Apart from their times, the same arguments give the same sessions.
func Write(claudeDir, projectDir string, size int64) (Transcripts, error) {
	return write(claudeDir, projectDir, newAuthor(), func(written Transcripts) float64 {
		return float64(written.Bytes) / float64(size)
	})
}

// WriteTasks is the same for a number of tasks, with next to no tool output.
func WriteTasks(claudeDir, projectDir string, tasks int) error {
	author := newAuthor()
	author.dropOutput()
	author.varyWording()
	_, err := write(claudeDir, projectDir, author, func(Transcripts) float64 {
		return float64(author.tasks) / float64(tasks)
	})
	return err
}

// WriteSessions is the same for a number of sessions.
func WriteSessions(claudeDir, projectDir string, sessions int) error {
	author := newAuthor()
	author.dropOutput()
	author.varyWording()
	_, err := write(claudeDir, projectDir, author, func(written Transcripts) float64 {
		return float64(len(written.Paths)) / float64(sessions)
	})
	return err
}

// write goes on until the share that is done reaches 1.
func write(claudeDir, projectDir string, author *author, done func(Transcripts) float64) (Transcripts, error) {
	const month = 28 * day
	first := time.Now().Add(-month - day)
	var written Transcripts
	for done(written) < 1 {
		session := scripted.Session{
			ID:    scripted.IDFor(fmt.Sprint(projectDir, len(written.Paths))),
			Dir:   projectDir,
			Start: first.Add(time.Duration(float64(month) * done(written))),
		}
		data, err := session.Transcript(author.session())
		if err != nil {
			return written, err
		}
		path := session.Path(claudeDir)
		if err := safefile.WriteUnsynced(path, data); err != nil {
			return written, err
		}
		written.Paths = append(written.Paths, path)
		written.Bytes += int64(len(data))
	}
	return written, nil
}
