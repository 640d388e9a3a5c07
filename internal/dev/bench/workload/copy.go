package workload

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
)

// A Corpus is the real sessions of one project.
type Corpus struct {
	transcripts map[string][]byte // by session id
	root        string
	newest      time.Time
	vocabulary  vocabulary
}

// ReadCorpus reads the transcripts at paths.
func ReadCorpus(paths []string) (*Corpus, error) {
	corpus := &Corpus{transcripts: map[string][]byte{}}
	folders := map[string]int{}
	var prose []string
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		corpus.transcripts[strings.TrimSuffix(filepath.Base(path), ".jsonl")] = data
		for record := range bytes.Lines(data) {
			folders[gjson.GetBytes(record, "cwd").Str]++
			if at := gjson.GetBytes(record, "timestamp").Time(); at.After(corpus.newest) {
				corpus.newest = at
			}
			for _, text := range proseIn(record) {
				prose = append(prose, text)
			}
		}
	}
	delete(folders, "")
	if len(folders) == 0 {
		return nil, fmt.Errorf("none of %d files is a transcript", len(paths))
	}
	corpus.root = ByCount(folders)[0]
	corpus.vocabulary = newVocabulary(prose)
	return corpus, nil
}

// Write gives claudeDir so many copies of the corpus, as sessions in projectDir that ended by yesterday.
// All but the first are reworded, since a history in which everything is said ten times is not a real one.
func (c *Corpus) Write(claudeDir, projectDir string, copies int) error {
	for number := range copies {
		rename := func(id string) string { return scripted.IDFor(fmt.Sprint(id, "/", number)) }
		shift := time.Since(c.newest) - day - time.Duration(number)*time.Hour
		swaps := c.vocabulary.shuffled(number)
		for id, data := range c.transcripts {
			data = bytes.ReplaceAll(data, []byte(c.root), []byte(projectDir))
			for _, field := range []string{"sessionId", "uuid", "parentUuid"} {
				data = rewriteField(data, field, rename)
			}
			data, ended := shiftTimes(data, shift)
			if number > 0 {
				data = reword(data, swaps)
			}
			path := scripted.Session{ID: rename(id), Dir: projectDir}.Path(claudeDir)
			if err := safefile.WriteUnsynced(path, data); err != nil {
				return err
			}
			if err := os.Chtimes(path, ended, ended); err != nil {
				return err
			}
		}
	}
	return nil
}

// rewriteField changes the value of every string field with that name.
func rewriteField(data []byte, name string, change func(string) string) []byte {
	opening := []byte(`"` + name + `":"`)
	pieces := bytes.Split(data, opening)
	for i := 1; i < len(pieces); i++ {
		if end := bytes.IndexByte(pieces[i], '"'); end >= 0 {
			pieces[i] = append([]byte(change(string(pieces[i][:end]))), pieces[i][end:]...)
		}
	}
	return bytes.Join(pieces, opening)
}

func shiftTimes(data []byte, shift time.Duration) (shifted []byte, last time.Time) {
	shifted = rewriteField(data, "timestamp", func(value string) string {
		at, err := time.Parse(time.RFC3339, value)
		if err != nil {
			return value
		}
		last = at.Add(shift)
		return last.UTC().Format("2006-01-02T15:04:05.000Z")
	})
	return shifted, last
}

func reword(data []byte, swaps map[string]string) []byte {
	var reworded bytes.Buffer
	for record := range bytes.Lines(data) {
		for path, text := range proseIn(record) {
			if changed, err := sjson.SetBytes(record, path, replaceWords(text, swaps)); err == nil {
				record = changed
			}
		}
		reworded.Write(bytes.TrimSpace(record))
		reworded.WriteByte('\n')
	}
	return reworded.Bytes()
}

// proseIn returns, by JSON path, what the person or the agent wrote in a record, and what a failed command printed.
func proseIn(record []byte) map[string]string {
	prose := map[string]string{}
	add := func(path, text string) {
		// Claude Code's own notices begin with a tag or a bracket, and must stay as they are.
		if text != "" && text[0] != '<' && text[0] != '[' {
			prose[path] = text
		}
	}
	content := gjson.GetBytes(record, "message.content")
	add("message.content", content.Str)
	for i, block := range content.Array() {
		add(fmt.Sprintf("message.content.%d.text", i), block.Get("text").Str)
		if output := block.Get("content").Str; strings.HasPrefix(output, "Exit code") {
			add(fmt.Sprintf("message.content.%d.content", i), output)
		}
	}
	return prose
}
