package transcript

import (
	"context"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/host/transcript/rawjson"
	"mull/internal/system/git"
)

// checkpointRefs are where the versions of Entire keep their checkpoints.
var checkpointRefs = []string{
	"refs/entire/checkpoints",
	"refs/heads/entire/checkpoints/v1",
	"refs/remotes/*/entire/checkpoints/v1",
}

// Checkpoint is one session's part in a checkpoint of Entire, which keeps transcripts in git.
type Checkpoint struct {
	ID, Session, Branch, Agent string
	Time                       time.Time
	// Summary is the JSON that Entire's own summariser wrote, if it did.
	Summary string
	// Version changes whenever any of the checkpoint's files does.
	Version string
	// Size is that of the transcript, which holds the session from its start.
	Size int64

	// These are the ids of its files in git.
	metadata, prompts string
	transcriptParts   []string
}

// Checkpoints lists those in a repository, without reading any.
func Checkpoints(ctx context.Context, repo git.Repo) ([]*Checkpoint, error) {
	trees, err := repo.Refs(ctx, checkpointRefs...)
	if err != nil {
		return nil, err
	}
	byVersion := map[string]*Checkpoint{}
	for _, tree := range trees {
		blobs, err := repo.Blobs(ctx, tree)
		if err != nil {
			return nil, err
		}
		for _, checkpoint := range byFolder(blobs) {
			if checkpoint.metadata != "" {
				byVersion[checkpoint.Version] = checkpoint
			}
		}
	}
	inOrder := func(a, b *Checkpoint) int { return strings.Compare(a.Version, b.Version) }
	return slices.SortedFunc(maps.Values(byVersion), inOrder), nil
}

// byFolder takes each folder of a tree for a checkpoint.
func byFolder(blobs []git.Blob) map[string]*Checkpoint {
	folders := map[string]*Checkpoint{}
	for _, blob := range blobs {
		folder, name := path.Split(blob.Path)
		if folders[folder] == nil {
			folders[folder] = &Checkpoint{}
		}
		folders[folder].addFile(name, blob)
	}
	return folders
}

func (c *Checkpoint) addFile(name string, blob git.Blob) {
	switch {
	case name == "metadata.json":
		c.metadata = blob.ID
	case name == "prompt.txt":
		c.prompts = blob.ID
	case strings.HasPrefix(name, "full.jsonl"): // Its continuations sort after it.
		c.transcriptParts = append(c.transcriptParts, blob.ID)
		c.Size += blob.Size
	default:
		return
	}
	c.Version += blob.ID
}

// Describe reads the checkpoint's metadata. Session stays empty for a file that only lists others.
func (c *Checkpoint) Describe(objects *git.Objects) error {
	data, err := objects.Read(c.metadata, safefile.MB)
	metadata := rawjson.Parse(string(data)).Object()
	c.ID = metadata.Text("checkpoint_id")
	c.Session = withoutDate(metadata.Text("session_id"))
	c.Branch = metadata.Text("branch")
	c.Agent = metadata.Text("agent")
	c.Time = ParseTime(metadata.Text("created_at"))
	c.Summary = string(metadata.Get("summary"))
	return err
}

// withoutDate drops the date that early versions of Entire put before the agent's own id.
func withoutDate(session string) string {
	const dateLength = len("2006-01-02-")
	if len(session) > dateLength && IsUUID(session[dateLength:]) {
		return session[dateLength:]
	}
	return session
}

// Open reads the checkpoint's transcript.
func (c *Checkpoint) Open(library Library, objects *git.Objects) *Reader {
	var parts []io.Reader
	for _, id := range c.transcriptParts {
		parts = append(parts, &lineEnder{input: objects.Stream(id)})
	}
	return library.NewReader(io.MultiReader(parts...), Cursor{Header: Header{Session: c.Session}})
}

// lineEnder ends a part of a transcript with a line break, which Entire drops where it splits one.
type lineEnder struct {
	input  io.Reader
	inLine bool
}

func (e *lineEnder) Read(buffer []byte) (int, error) {
	n, err := e.input.Read(buffer)
	if n > 0 {
		e.inLine = buffer[n-1] != '\n'
		return n, nil
	}
	if errors.Is(err, io.EOF) && e.inLine {
		e.inLine = false
		return copy(buffer, "\n"), nil
	}
	return 0, err
}

// CheckpointPrompts stands in for a checkpoint's transcript when that is absent, or of an agent that has no source.
func (l Library) CheckpointPrompts(c *Checkpoint, objects *git.Objects) []Event {
	if c.prompts == "" {
		return nil
	}
	data, _ := objects.Read(c.prompts, safefile.MB)
	var events []Event
	for i, prompt := range strings.Split(string(data), "\n---\n") {
		message := l.CleanMessage(l.usual().Name(), Event{Kind: Message, Channel: Prompt, Text: strings.TrimSpace(prompt)})
		if message.Text == "" {
			continue
		}
		message.Record = c.Session + message.Text
		// The prompts have no times of their own, and these keep them in order.
		message.Time = c.Time.Add(time.Duration(i) * time.Millisecond)
		events = append(events, message)
	}
	return events
}
